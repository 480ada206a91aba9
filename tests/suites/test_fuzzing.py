import itertools
from collections import Counter

from specforge_action.kinds.machine.evidence.replay import replay
from specforge_action.kinds.machine.search.settle import settle_past_overflow
from specforge_action.kinds.machine.spec_check import check_spec
from specforge_action.pipeline.fuzzing import small_tasks
from specforge_action.settings.resolve import resolve


def stream(size, kept=()):
    return list(itertools.islice(small_tasks(resolve({"seed": "1"}, "fuzz"), kept), size))


def test_every_task_is_valid_and_has_minichecks_label():
    tasks = [task for task in stream(2500) if task.difficulty == "fuzzed"]
    for task in tasks:
        check_spec(task.model.spec)
        assert settle_past_overflow(task.model).violated is task.key.violated, task.model.spec
        assert not task.key.violated or replay(task.model, task.row()["trace"]).valid
    kinds = Counter((task.shape, task.key.violated) for task in tasks)
    assert len(kinds) == 10
    assert min(kinds.values()) >= 10


def test_kept_tasks_come_first_and_are_edited():
    kept = stream(1)[0]
    kept.model.spec["name"] = "kept"
    first, *rest = stream(60, [kept])
    assert first is kept
    assert any(task.model.spec.get("name") == "kept" for task in rest)
