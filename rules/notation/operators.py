"""Parse and validate dice operators in the spellings of Avrae, Dice Maiden and Rollem."""

import math
from collections.abc import Sequence

from rules.base import FrozenStruct
from rules.errors import UserError
from rules.notation import limits
from rules.notation.nodes import CLAMP_KINDS, COUNTER_KINDS, Operator, OperatorKind, Selector, SelectorKind

# Each spelling's operator kind, and the default comparison for a number without one.
SPELLINGS = {
    # k1 keeps the highest die, as in Dice Maiden and Rollem. In Avrae it keeps only the ones.
    "k": (OperatorKind.KEEP, "h"),
    "kh": (OperatorKind.KEEP, "h"),
    "kl": (OperatorKind.KEEP, "l"),
    "p": (OperatorKind.DROP, "="),
    "ph": (OperatorKind.DROP, "h"),
    "pl": (OperatorKind.DROP, "l"),
    "d": (OperatorKind.DROP, "l"),
    "dh": (OperatorKind.DROP, "h"),
    "dl": (OperatorKind.DROP, "l"),
    "rr": (OperatorKind.REROLL, "="),
    "ir": (OperatorKind.REROLL, "<="),
    "ro": (OperatorKind.REROLL_ONCE, "="),
    "roh": (OperatorKind.REROLL_ONCE, "h"),
    "rol": (OperatorKind.REROLL_ONCE, "l"),
    "r": (OperatorKind.REROLL_ONCE, "<="),
    "e": (OperatorKind.EXPLODE, "="),
    "ie": (OperatorKind.EXPLODE, ">="),
    "!": (OperatorKind.EXPLODE, ">="),
    "ra": (OperatorKind.EXPLODE_ONE, "="),
    "rah": (OperatorKind.EXPLODE_ONE, "h"),
    "ral": (OperatorKind.EXPLODE_ONE, "l"),
    "mi": (OperatorKind.MINIMUM, "="),
    "ma": (OperatorKind.MAXIMUM, "="),
    "t": (OperatorKind.COUNT_SUCCESSES, ">="),
    "f": (OperatorKind.COUNT_FAILURES, "<="),
}
_REPEATING_KIND_VERBS = {OperatorKind.REROLL: "be rerolled", OperatorKind.EXPLODE: "explode"}


class RawOperator(FrozenStruct):
    """The tokens of an operator: ro<3 is "ro", "<" and 3."""

    name: str
    comparison: str
    number: int | None

    def __str__(self) -> str:
        return f"{self.name}{self.comparison}{'' if self.number is None else self.number}"


def parse_operators(raw_operators: Sequence[RawOperator], count: int, sides: int) -> tuple[Operator, ...]:
    """Parse `raw_operators` for `count` dice with `sides` sides. Raise `Refused` if they are invalid."""
    if not raw_operators:
        return ()
    if len(raw_operators) > limits.MAX_OPERATORS:
        raise UserError(f"One set of dice can have {limits.MAX_OPERATORS} operators. Take some out.")
    operators: list[Operator] = []
    possible_faces = range(1, sides + 1)
    for raw_operator in raw_operators:
        kind, selector = _parse_operator(raw_operator, sides)
        if kind in CLAMP_KINDS:
            # The range only widens, because a later reroll or explosion adds dice that are not clamped.
            possible_faces = range(
                min(possible_faces.start, selector.number), max(possible_faces.stop, selector.number + 1)
            )
        else:
            _validate_selector(raw_operator, selector, possible_faces)
        # As in Avrae, adjacent operators of one kind merge: kh1kl1 keeps both ends, and ro1ro2 rerolls just once.
        should_merge = operators and operators[-1].kind is kind and kind not in CLAMP_KINDS
        previous_selectors = operators.pop().selectors if should_merge else ()
        operators.append(Operator(kind, (*previous_selectors, selector)))
    for operator in operators:
        _validate_termination(operator, sides)
    _validate_dice_remain(operators, count, possible_faces)
    if {operator.kind for operator in operators}.intersection(COUNTER_KINDS) == {OperatorKind.COUNT_FAILURES}:
        raise UserError("f takes failures away from successes, so it needs a target too, as in 5d10 t8 f1.")
    return tuple(operators)


def _parse_operator(raw_operator: RawOperator, sides: int) -> tuple[OperatorKind, Selector]:
    if raw_operator.name == "!p":
        raise UserError(
            "I can't roll penetrating dice (“!p”). Explode as in 2d6! or 2d6e5, or also drop as in 2d6e6p5."
        )
    if raw_operator.name not in SPELLINGS:
        raise UserError(
            f"I don't know the operator “{raw_operator}”. Try kh, kl, dh, dl, !, ro, rr, mi, ma or t. "
            "If it is a label, put # before it."
        )
    kind, default_comparison = SPELLINGS[raw_operator.name]
    selects_by_rank = raw_operator.name.endswith(("h", "l"))
    number = raw_operator.number
    if number is None and not raw_operator.comparison:
        number = sides if kind is OperatorKind.EXPLODE else 1 if selects_by_rank else None
    if number is None:
        raise UserError(
            f"“{raw_operator}” needs a number after it, as in {raw_operator}2. If it starts a label, put # before it."
        )
    if raw_operator.comparison and (kind in CLAMP_KINDS or selects_by_rank):
        raise UserError(f"“{raw_operator.name}” takes a plain number, as in {raw_operator.name}{number}.")
    return kind, _build_selector(raw_operator.comparison or default_comparison, number, sides)


def _build_selector(comparison: str, number: int, sides: int) -> Selector:
    if comparison == ">=":
        return (
            Selector(SelectorKind.EQUAL, number)
            if number == sides
            else Selector(SelectorKind.GREATER_THAN, max(number - 1, 0))
        )
    if comparison == "<=":
        return Selector(SelectorKind.EQUAL, number) if number == 1 else Selector(SelectorKind.LESS_THAN, number + 1)
    return Selector(SelectorKind(comparison), number)


def _validate_termination(operator: Operator, sides: int) -> None:
    if operator.kind not in _REPEATING_KIND_VERBS:
        return
    if _selects_every_face(operator, range(1, sides + 1)):
        raise UserError(
            f"Every face of a d{sides} would {_REPEATING_KIND_VERBS[operator.kind]}, so the roll would never end. "
            "Leave at least one face out."
        )


def _selects_every_face(operator: Operator, faces: range) -> bool:
    face_ranges = [face_range for selector in operator.selectors if (face_range := selector.faces)]
    # The lowest unselected face, if there is one, is the first face or directly follows a span.
    candidates = [face for face in (faces.start, *(face_range.stop for face_range in face_ranges)) if face in faces]
    return all(any(face in face_range for face_range in face_ranges) for face in candidates)


def _validate_selector(raw_operator: RawOperator, selector: Selector, faces: range) -> None:
    """Raise `Refused` if `selector`, parsed from `raw_operator`, matches none of `faces`."""
    face_range = selector.faces
    if face_range is None or max(face_range.start, faces.start) < min(face_range.stop, faces.stop):
        return
    nearest_face = faces[-1] if face_range.start >= faces.stop else faces[0]
    raise UserError(
        f"“{raw_operator}” matches no face from {faces[0]} to {faces[-1]:,}. "
        f"For a {nearest_face:,}, write {raw_operator.name}={nearest_face}."
    )


def _validate_dice_remain(operators: Sequence[Operator], count: int, faces: range) -> None:
    """Raise `Refused` if `operators` drop all of `count` dice, whichever of `faces` they show."""
    max_remaining: float = count
    for operator in operators:
        if operator.kind in (OperatorKind.EXPLODE, OperatorKind.EXPLODE_ONE):
            max_remaining += math.inf if operator.kind is OperatorKind.EXPLODE else 1
            continue
        ranks = [selector for selector in operator.selectors if selector.faces is None]
        # Selectors of one end overlap, so only the largest at each end counts.
        ranked_count = sum({rank.kind: rank.number for rank in sorted(ranks, key=lambda rank: rank.number)}.values())
        if operator.kind is OperatorKind.KEEP and len(ranks) == len(operator.selectors):
            if not ranked_count:
                raise UserError("Keeping 0 leaves no dice. Keep at least one, as in 2d20kh1.")
            max_remaining = min(max_remaining, ranked_count)
        elif operator.kind is OperatorKind.DROP:
            if _selects_every_face(operator, faces):
                raise UserError("Dropping every face leaves no dice. Leave at least one face out, as in 4d6p1.")
            if ranked_count >= max_remaining:
                # 1d20 d6 usually lacks a plus sign, and Dice Maiden evaluates 3d10k1d1 as 3d10d1k1.
                raise UserError(
                    f"Dropping {ranked_count:,} of {max_remaining:,} leaves no dice. Drop fewer, "
                    "drop before you keep as in 3d10d1k1, or put + between two rolls."
                )
            max_remaining -= ranked_count
