"""Programs in task files: a row that holds one, or a file that `shrink` or `fuzz` wrote."""

import os

from ...basics.errors import Notice
from ...basics.hashing import content_hash
from ...basics.limits import PROGRAM_STATES
from ...basics.text import shorten
from ..rows import COMMON_KEYS, Reading, Row, RowReader
from ..uses import Use
from .files import has_mark, row_in
from .posed import LANGUAGES, Posed

PROGRAM_KEY = "program"
_ROW_KEYS = {*COMMON_KEYS, PROGRAM_KEY, "trace", "reachable_states", "counterexample_length"}
_EDITED = "its text was edited, so its last comment no longer gives it a label. It is read as any file of your own"


class ProgramReader(RowReader):
    def held_in(self, whole: Row, data: bytes) -> Row | None:
        name = whole.document.name
        if not name.lower().endswith(tuple(LANGUAGES)) or not has_mark(data):
            return None
        if not isinstance(values := row_in(data), dict) or PROGRAM_KEY not in values:
            self.warnings.append(Notice("warning", f"{name}: {_EDITED}.", name))
            return None
        return whole._replace(values=values | whole.values)

    def rows_in(self, item: Row, is_alone: bool) -> list[Row] | None:
        return [item] if isinstance(item.values.get(PROGRAM_KEY), list) and "spec" not in item.values else None

    def read(self, row: Row, stated: bool | None) -> Reading:
        from .evidence.exhaustive import TooLarge
        from .evidence.scope import IllFormed
        from .key import searched_key
        from .reader import from_data

        row.refuse_misspelt_label()
        subject = f"the program of {shorten(str(row.values['id']))}"
        try:
            program = from_data(row.values[PROGRAM_KEY])
            key = searched_key(program, PROGRAM_STATES)
        except IllFormed as problem:
            raise row.error(f"{subject} is not valid: {shorten(str(problem), 200)}", PROGRAM_KEY) from None
        except TooLarge:
            raise row.error(f"{subject} has more than the limit of {PROGRAM_STATES:,} states", PROGRAM_KEY) from None
        if stated is not None and stated != key.violated:
            raise row.wrong_label(key.violated)
        language = LANGUAGES.get(os.path.splitext(row.document.name)[1].lower(), Use.PROMELA)
        meta = {name: it for name, it in row.values.items() if name not in _ROW_KEYS and isinstance(it, str | int)}
        return Reading(Posed(program, language), key, "program", meta)

    def content_hash(self, row: Row) -> str:
        return content_hash(repr(row.values[PROGRAM_KEY]))
