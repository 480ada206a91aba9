"""A program as plain data. A node is a list of its name and its fields."""

from typing import Any

from .model import Node, parts


def to_data(tree: Any) -> Any:
    if isinstance(tree, Node):
        return [type(tree).__name__, *map(to_data, parts(tree))]
    return [to_data(each) for each in tree] if isinstance(tree, tuple) else tree
