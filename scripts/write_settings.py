"""`python -m scripts.write_settings` writes the settings' rows into both manifests and docs/settings.md."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from specforge_action.cli.help import COMMANDS
from specforge_action.settings.definitions import OPTIONS
from specforge_action.settings.option import Option
from specforge_action.settings.outputs import OUTPUTS
from specforge_action.settings.profiles import described_default

ROOT = Path(__file__).resolve().parent.parent
MANIFESTS = {"action.yml": ("score", "tasks"), "check/action.yml": ("check",)}


def _inputs(commands: tuple[str, ...]) -> Iterator[str]:
    for name, option in OPTIONS.items():
        if "input" in option.spellings and not set(commands).isdisjoint(option.commands):
            default = option.in_action or described_default(commands[0], name)
            yield f"  {name}:"
            yield f"    description: {json.dumps(option.meaning + (f' Default: {default}.' if default else ''))}"
            if name == "github-token":
                yield "    default: ${{ github.token }}"


def _outputs(is_composite: bool) -> Iterator[str]:
    for name, meaning in OUTPUTS.items():
        if is_composite and name == "tasks-file":
            continue
        yield from (f"  {name}:", f"    description: {json.dumps(meaning)}")
        if is_composite:
            yield f"    value: ${{{{ steps.check.outputs.{name} }}}}"


def _manifest(text: str, commands: tuple[str, ...]) -> str:
    before, after = text[: text.index("\ninputs:\n")], text[text.index("\nruns:\n") :]
    return "\n".join([before, "inputs:", *_inputs(commands), "", "outputs:", *_outputs("check" in commands), after])


def _setting_row(option: Option[Any]) -> str:
    default = f"`{option.default}`" if option.default else ""
    if option.in_action:
        default = f"Action: `{option.in_action}`"
    if (under_check := described_default("check", option.name)) != option.default:
        default += f"; `check`: {under_check}"
    return f"| `{option.name}` | {default} | {', '.join(option.spellings)} | {option.meaning} |"


def _tables() -> dict[str, list[str]]:
    """The rows under each heading."""
    of_the_gate = [option for option in OPTIONS.values() if not {"score", "tasks"}.isdisjoint(option.commands)]
    usages = {f"{name} {operands}".strip().replace("|", "or"): does for name, (operands, does) in COMMANDS.items()}
    return {
        "The gate": list(map(_setting_row, of_the_gate)),
        "Running a solver": [_setting_row(option) for option in OPTIONS.values() if option not in of_the_gate],
        "Outputs": [f"| `{name}` | {meaning} |" for name, meaning in OUTPUTS.items()],
        "Commands": [f"| `{usage}` | {does} |" for usage, does in usages.items()],
    }


def _page(text: str) -> str:
    for heading, rows in _tables().items():
        old = re.compile(r"(?:^\| `.*\n)+", re.MULTILINE).search(text, text.index(f"\n## {heading}\n"))
        if old is None:
            raise ValueError(f"docs/settings.md has no table under {heading}")
        text = text[: old.start()] + "\n".join(rows) + "\n" + text[old.end() :]
    return text


def up_to_date() -> dict[Path, str]:
    """What each file should hold."""
    page = ROOT / "docs/settings.md"
    texts = {ROOT / name: _manifest((ROOT / name).read_text("utf-8"), each) for name, each in MANIFESTS.items()}
    return texts | {page: _page(page.read_text("utf-8"))}


if __name__ == "__main__":
    for path, content in up_to_date().items():
        path.write_text(content, "utf-8")
