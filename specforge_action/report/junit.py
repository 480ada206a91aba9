"""JUnit XML: a test case for each task."""

from collections.abc import Iterator
from xml.sax.saxutils import quoteattr

from ..base.text import printable
from .result import Result


def _tag(tag: str, closed: bool, **attributes: object) -> str:
    written = "".join(f" {key}={quoteattr(printable(str(value)))}" for key, value in attributes.items())
    return f"<{tag}{written}{'/' if closed else ''}>"


def _case(group: str, name: str, failure: tuple[str, str] | None) -> str:
    opening = _tag("testcase", failure is None, classname=f"specforge.{group}", name=name)
    if failure is None:
        return f"    {opening}\n"
    return f"    {opening}{_tag('failure', True, type=failure[0], message=failure[1])}</testcase>\n"


def render_junit(result: Result) -> Iterator[str]:
    # A gate that fails through no task's fault gets a case of its own, so that a failed run never looks green.
    gates = [gate for gate in result.gates if not gate.passed and not gate.blamed]
    totals = {"tests": result.score.n + len(gates), "failures": len(result.score.uncredited) + len(gates), "errors": 0}
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield _tag("testsuites", False, name="specforge", **totals) + "\n"
    yield f"  {_tag('testsuite', False, name=result.context.name, **totals)}\n    <properties>\n"
    for gate in result.gates:
        verdict = "passed" if gate.passed else "failed"
        yield f"      {_tag('property', True, name=gate.name, value=f'{verdict}: {gate.message}')}\n"
    yield "    </properties>\n"
    for each in result.score.judgements:
        yield _case(each.task.shape, each.task.id, None if each.credited else (each.outcome, each.reason))
    for gate in gates:
        yield _case("gates", gate.name, ("gate", gate.message))
    yield "  </testsuite>\n</testsuites>\n"
