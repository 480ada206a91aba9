"""JUnit XML: a test case for each task, and for each of its criteria."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..basics.text import printable
from ..scoring.outcomes import Judgement
from .result import Result


def _child(parent: Element, tag: str, **attributes: object) -> Element:
    """The library escapes markup, but lets through control characters that XML forbids."""
    return SubElement(parent, tag, {name: printable(str(value)) for name, value in attributes.items()})


def _time(seconds: float) -> str:
    return f"{seconds:.3f}"


def _add_criteria(suite: Element, judgement: Judgement) -> None:
    task, results = judgement.task, judgement.check.criteria if judgement.check else {}
    for name in task.kind.criteria(task.model):
        case = _child(suite, "testcase", classname=f"specforge.{task.shape}.{task.id}", name=name, time=_time(0))
        if name not in results:
            _child(case, "skipped", message="there is no machine to check it on")
        elif not results[name].valid:
            _child(case, "failure", type=judgement.outcome.value, message=results[name].reason)


def render_junit(result: Result) -> str:
    # A gate that fails through no task's fault gets a case of its own, so that a failed run never looks green.
    gates = [gate for gate in result.gates if not gate.passed and not gate.blamed]
    findings = {finding.task.id: finding for finding in result.findings}
    seconds = result.context.seconds
    judgements = result.score.judgements
    totals = {
        "tests": result.score.n
        + len(gates)
        + sum(len(each.task.kind.criteria(each.task.model)) for each in judgements),
        "failures": len(findings) + len(gates) + sum(len(each.by_criterion) for each in judgements),
        "errors": 0,
        "time": _time(sum(seconds.values())),
    }
    root = Element("testsuites", {"name": "specforge", **{name: str(total) for name, total in totals.items()}})
    suite = _child(root, "testsuite", name=result.context.name, **totals)
    properties = _child(suite, "properties")
    for gate in result.gates:
        _child(properties, "property", name=gate.name, value=f"{'passed' if gate.passed else 'failed'}: {gate.message}")
    for judgement in judgements:
        task = judgement.task
        case = _child(
            suite, "testcase", classname=f"specforge.{task.shape}", name=task.id, time=_time(seconds.get(task.id, 0))
        )
        if failed := findings.get(task.id):
            failure = _child(case, "failure", type=failed.judgement.outcome.value, message=failed.judgement.reason)
            failure.text = failed.hint
        elif task.is_unlabelled_file and (task.key.at_base is None or not result.comparison or result.comparison.doubt):
            _child(case, "skipped", message="the file has no label, and no verdict of the base's to compare with")
        _add_criteria(suite, judgement)
    for gate in gates:
        case = _child(suite, "testcase", classname="specforge.gates", name=gate.name, time=_time(0))
        _child(case, "failure", type="gate", message=gate.message)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
