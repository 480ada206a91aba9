"""The operators on values. "and", "or", "implies" and "if" are lazy, and "self" and "len" read the state."""

import operator
from collections.abc import Callable


def _quotient(left: int, right: int) -> int:
    """Rounded towards zero, as in C."""
    return -(-left // right) if left < 0 else left // right


ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    "quotient": _quotient,
    "remainder": lambda left, right: left - right * _quotient(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "complement": lambda value, mask: ~value & mask,
}
ORDERS: dict[str, Callable[[int, int], int]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
EQUALITIES: dict[str, Callable[[int, int], int]] = {"==": operator.eq, "!=": operator.ne}
BINARY = ARITHMETIC | ORDERS | EQUALITIES
UNARY: dict[str, Callable[[int], int]] = {"negative": operator.neg, "not": operator.not_, "count": int}

DIVISIONS = ("/", "%", "quotient", "remainder")  # by a positive number
BITWISE = ("&", "|", "^", "<<", ">>", "complement")
UNSIGNED = ("/", "%", *BITWISE)  # languages differ on what these do to a negative number
