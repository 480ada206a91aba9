"""Circuits as tasks."""

import hashlib
import os

from ...task import Task
from . import SUFFIXES
from .reader import read_model


def is_circuit(name: str, data: bytes) -> bool:
    return name.lower().endswith(SUFFIXES) or data[:4] in (b"aig ", b"aag ")


def circuit_path(path: str, row_file: str) -> str:
    """From the folder of the file that names it, or else from the working one."""
    beside = os.path.join(os.path.dirname(row_file), path)
    return path if os.path.exists(path) and not os.path.exists(beside) else beside


def circuit_task(task_id: str, name: str, data: bytes, stated: bool | None, shape: str) -> Task:
    spec = {"circuit": hashlib.sha256(data).hexdigest()}
    task = Task(task_id, shape or "circuit", "custom", None, spec, "bad", bool(stated), None)
    task.circuit, task.label = read_model(data, name), "none" if stated is None else "stated"
    return task
