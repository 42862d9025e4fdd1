"""The syntax tree of a roll, and the results of evaluating it."""

import sys
from collections.abc import Mapping, Sequence, Set
from enum import StrEnum
from typing import Literal, TypeAlias

import msgspec

from rules.base import FrozenStruct

Sign: TypeAlias = Literal["+", "−", "×", "÷"]
Relation: TypeAlias = Literal["<", "≤", "=", "≥", ">"]


class OperatorKind(StrEnum):
    """The kinds of dice operator. Each value is the canonical spelling."""

    KEEP = "k"
    DROP = "p"
    REROLL = "rr"
    REROLL_ONCE = "ro"
    EXPLODE = "e"
    EXPLODE_ONE = "ra"
    MINIMUM = "mi"
    MAXIMUM = "ma"
    COUNT_SUCCESSES = "t"
    COUNT_FAILURES = "f"


# The argument of these kinds is a bound on each face, not a selector.
CLAMP_KINDS = (OperatorKind.MINIMUM, OperatorKind.MAXIMUM)
# These replace the sum of the dice with a count, after every other operator.
COUNTER_KINDS = (OperatorKind.COUNT_SUCCESSES, OperatorKind.COUNT_FAILURES)


class SelectorKind(StrEnum):
    HIGHEST = "h"
    LOWEST = "l"
    EQUAL = "="
    LESS_THAN = "<"
    GREATER_THAN = ">"


class Selector(FrozenStruct):
    """Selects the `number` highest or lowest dice, or those whose face is equal to, below or above `number`."""

    kind: SelectorKind
    number: int

    @property
    def faces(self) -> range | None:
        """The selected faces, or None if dice are selected by rank."""
        match self.kind:
            case SelectorKind.HIGHEST | SelectorKind.LOWEST:
                return None
            case SelectorKind.EQUAL:
                return range(self.number, self.number + 1)
            case SelectorKind.LESS_THAN:
                return range(self.number)
            case SelectorKind.GREATER_THAN:
                return range(self.number + 1, sys.maxsize)


class Operator(FrozenStruct):
    """An operation on the dice that match any of `selectors`."""

    kind: OperatorKind
    selectors: tuple[Selector, ...]


class DiceTerm(FrozenStruct):
    """Dice of one size with their operators, such as 4d6kh3."""

    count: int
    sides: int
    operators: tuple[Operator, ...] = ()
    is_fudge: bool = False


class BinaryOperation(FrozenStruct):
    left: "Node"
    sign: Sign
    right: "Node"


class Negation(FrozenStruct):
    operand: "Node"


class Parenthesized(FrozenStruct):
    operand: "Node"


class Annotation(FrozenStruct):
    """An operand with bracketed text, such as 2d6 [fire]."""

    operand: "Node"
    text: str


Node: TypeAlias = int | DiceTerm | BinaryOperation | Negation | Parenthesized | Annotation


class Comparison(FrozenStruct):
    """A pass-or-fail test of the total, such as >= 15."""

    relation: Relation
    target: int


class Formula(FrozenStruct):
    root: Node
    repeat_count: int
    comparison: Comparison | None = None


def list_dice_terms(node: Node) -> list[DiceTerm]:
    """Return the dice terms under `node`, from left to right."""
    match node:
        case int():
            return []
        case DiceTerm():
            return [node]
        case BinaryOperation(left, _, right):
            return list_dice_terms(left) + list_dice_terms(right)
        case _:
            return list_dice_terms(node.operand)


class DiceTermResult(FrozenStruct):
    """The dice of one term, in the order rolled. `dropped`, `exploded` and `original_faces` index into `faces`."""

    sides: int
    faces: Sequence[int]
    total: int
    dropped: Set[int] = frozenset()  # includes rerolled dice
    exploded: Set[int] = frozenset()
    original_faces: Mapping[int, int] = msgspec.field(default_factory=dict)  # before clamping


class Outcome(FrozenStruct):
    """One evaluation of a formula, with a result for each dice term from left to right."""

    total: int
    term_results: tuple[DiceTermResult, ...]
    passed: bool | None = None  # None if there is no comparison


class RollResult(FrozenStruct):
    """An evaluated command, with one outcome for each repeat."""

    formula: Formula
    label: str
    outcomes: tuple[Outcome, ...]
