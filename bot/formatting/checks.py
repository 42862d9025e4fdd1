"""Formatting of dice, modifiers and checks."""

from collections.abc import Iterable
from enum import IntEnum

from bot.formatting.text import format_signed
from rules.attempts import Check, Modifier, build_modifiers
from rules.dice import DicePool, DieRoll

ADVANTAGE_NAMES = {1: "advantage", -1: "disadvantage"}


class Detail(IntEnum):
    TOTALS = 0  # for a message that would exceed its length limit
    DICE = 1
    EVERYTHING = 2  # for the log


def format_face(value: int, *, dropped: bool = False, exploded: bool = False) -> str:
    text = f"{value}!" if exploded else str(value)
    return f"~~{text}~~" if dropped else text


def format_tally(counts: Iterable[tuple[int, int]]) -> str:
    """Format `counts`, the (face, count) pairs of a roll with too many dice to list."""
    return ", ".join(f"{count:,}×{value}" for value, count in counts if count)


def format_die_roll(die: DieRoll) -> str:
    if die.typed:
        advantage_label = {1: " adv.", -1: " disadv.", 0: ""}[die.advantage]
        return f"d{die.sides}{advantage_label} ({'lucky 1 → ' if die.rerolled else ''}{die.kept}, typed)"
    if not die.advantage:
        return f"d{die.sides} ({'lucky 1 → ' if die.rerolled else ''}{die.kept})"
    dropped_face = sum(die.faces) - die.kept
    advantage_label = "adv." if die.advantage > 0 else "disadv."
    reroll_note = ", lucky reroll" if die.rerolled else ""
    return f"d{die.sides} {advantage_label} ({die.kept}, {format_face(dropped_face, dropped=True)}{reroll_note})"


def format_pool(pool: DicePool, detail: Detail) -> str:
    notation = f"{pool.count:,}d{pool.sides}{'!' if pool.explodes else ''}"
    if detail is Detail.TOTALS:
        return notation
    face_list = ", ".join(format_face(value, exploded=pool.explodes and value == pool.sides) for value in pool.faces)
    return f"{notation} ({face_list or format_tally(enumerate(pool.tally, 1))})"


def format_modifiers(modifiers: Iterable[Modifier]) -> str:
    return "".join(
        f" {'−' if modifier.value < 0 else '+'} {abs(modifier.value):g} {modifier.label}".rstrip()
        for modifier in modifiers
    )


def format_check(check: Check, detail: Detail) -> str:
    """Format `check`, from any ruleset, with as much of its calculation as `detail` selects."""
    name = f"{check.name} " if check.name else ""
    # Saves share a line and progress modifiers repeat every round, so only the log itemizes their modifiers.
    sum_modifiers = (check.name or check.target is None) and detail is not Detail.EVERYTHING
    breakdown = format_modifiers(_merge_modifiers(check) if sum_modifiers else check.modifiers)
    if check.target is None:
        return ", ".join((f"{format_die_roll(check.die)}{breakdown}", *check.notes))
    if detail is Detail.TOTALS:
        comparison = f"{check.total} vs {check.target}".replace("-", "−")
    elif check.under:
        comparison = f"{format_die_roll(check.die)} vs {_format_target(check)}"
    else:
        equation = breakdown and f"{breakdown} = {check.total}"
        comparison = f"{format_die_roll(check.die)}{equation} vs {check.target}".replace("-", "−")
    notes = "" if check.under or detail is Detail.TOTALS else "".join(f", {note}" for note in check.notes)
    return f"{name}{comparison} {'✓' if check.passed else '✗'}{notes}"


def _merge_modifiers(check: Check) -> tuple[Modifier, ...]:
    """Return the modifiers of `check` as one sum, followed by those of effects, which keep their labels."""
    effects = tuple(modifier for modifier in check.modifiers if modifier.is_effect)
    return build_modifiers(("", check.total - check.die.kept - sum(effect.value for effect in effects))) + effects


def _format_target(check: Check) -> str:
    unit = "%" if check.die.sides >= 100 else ""
    target = f"{check.target} in 1,000" if check.die.sides == 1000 else f"{check.target}{unit}"
    base, *adjustments = check.modifiers
    if not (adjustments or check.notes or base.label):
        return target
    breakdown = [
        f"{base.label} {base.value:g}{unit}".strip(),
        *(f"{format_signed(modifier.value)} {modifier.label}" for modifier in adjustments),
    ]
    return f"{target} ({', '.join((*breakdown, *check.notes))})"
