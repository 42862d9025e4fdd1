"""Rockfall, archers and other blows: their definition, and the damage that they roll.

The notation parser is imported lazily: it is slow to load, and most routes have no hazard.
"""

from functools import lru_cache
from typing import Literal, NamedTuple

from rules import limits
from rules.base import FrozenStruct
from rules.dice import DicePool, DiceSource, build_pool
from rules.errors import UserError
from rules.notation.nodes import Annotation, BinaryOperation, DiceTerm, Formula, Node, Parenthesized, list_dice_terms
from rules.profile import Ability

HazardTiming = Literal["enter", "round"]


class Hazard(FrozenStruct):
    name: str = ""
    when: HazardTiming = "enter"
    chance: int = 100  # per cent that it strikes
    save: tuple[Ability, int] | None = None  # the ability and DC that avoid it
    damage: str = ""  # in dice notation
    half: bool = False  # a successful save takes half the damage
    dislodge: bool = True

    def scale_damage(self, rolled: int, *, saved: bool) -> int:
        """Return the damage that a climber takes of `rolled`."""
        return max(rolled, 0) // (2 if saved else 1) if self.half or not saved else 0


class DiceSum(NamedTuple):
    terms: tuple[tuple[int, int], ...]  # the count and sides of each
    constant: int


class DamageRoll(NamedTuple):
    total: int = 0
    pools: tuple[DicePool, ...] = ()


def validate_damage(expression: str) -> None:
    """Raise `UserError` unless `expression` is dice notation for one total, with dice small enough to store."""
    formula = _parse_formula(expression)
    if formula.repeat_count > 1 or formula.comparison:
        raise UserError("Damage is one total. Leave out repeats and comparisons.")
    for term in list_dice_terms(formula.root):
        limits.validate_range("damage die", term.sides)


def validate_hazard(hazard: Hazard) -> None:
    """Raise `UserError` unless `hazard` can stand on a pitch, where the odds must be able to count it."""
    limits.validate_range("chance", hazard.chance)
    if hazard.save:
        limits.validate_range("dc", hazard.save[1])
    if hazard.half and not (hazard.save and hazard.damage):
        raise UserError("half needs both a save and damage.")
    if not (hazard.damage or hazard.dislodge):
        raise UserError("A hazard that deals no damage and dislodges no one does nothing. Make it a note.")
    if hazard.damage:
        validate_damage(hazard.damage)
        if not (dice_sum := parse_dice_sum(hazard.damage)):
            raise UserError("A hazard's damage is a sum of plain dice and numbers, such as 2d6+1d4+2.")
        limits.validate_range("hazard dice", sum(count for count, _ in dice_sum.terms))


@lru_cache(maxsize=256)
def parse_dice_sum(expression: str) -> DiceSum | None:
    """Return `expression` as plain dice plus a constant, or None if it is anything more."""
    return _flatten_sum(_parse_formula(expression).root) if expression else DiceSum((), 0)


def _parse_formula(expression: str) -> Formula:
    from rules.notation.command_parser import parse_command

    return parse_command(expression).formula


def _flatten_sum(node: Node) -> DiceSum | None:
    match node:
        case int():
            return DiceSum((), node)
        case DiceTerm(count, sides, operators=(), is_fudge=False):
            return DiceSum(((count, sides),), 0)
        case Annotation(operand) | Parenthesized(operand):
            return _flatten_sum(operand)
        case BinaryOperation(left, "+" | "−" as sign, right):
            first, second = _flatten_sum(left), _flatten_sum(right)
            if first and second and (sign == "+" or not second.terms):
                constant = first.constant + (second.constant if sign == "+" else -second.constant)
                return DiceSum(first.terms + second.terms, constant)
    return None


def roll_damage(expression: str, dice: DiceSource) -> DamageRoll:
    if not expression:
        return DamageRoll()
    from rules.notation.evaluator import evaluate_command

    result = evaluate_command(expression, dice)
    (outcome,) = result.outcomes
    pools = (
        build_pool([face + 2 * term.is_fudge for face in rolled.faces], term.sides)
        for term, rolled in zip(list_dice_terms(result.formula.root), outcome.term_results, strict=True)
    )
    return DamageRoll(outcome.total, tuple(pools))
