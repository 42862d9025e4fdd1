"""The numbers and switches of a ruleset. Built-in data files and house rules share this one format."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from rules import limits
from rules.base import FrozenStruct
from rules.errors import UserError
from rules.profile import Ability, Armor, Race
from rules.route import Surface, Wetness

FallStyle = Literal["exploding", "cumulative", "flat", "injury"]
CheckFrequency = Literal["once", "100ft", "round"]

# What a house rule extends when it defines a d20 ruleset from nothing.
GENERIC_D20 = "d20"


class RulesetSpec(FrozenStruct, cache_hash=True):
    """A complete specification. Tables are pairs, not dicts, so that it is hashable."""

    key: str = GENERIC_D20  # the built-in ruleset that this is, or extends
    title: str = "House rules"
    aliases: tuple[str, ...] = ()
    summary: tuple[str, ...] = ()  # one screen for players, a point to a line
    round_seconds: int = 6

    # Falls and protection, in every ruleset.
    falls: FallStyle = "flat"
    max_flat_dice: int = 20  # 0 for no cap
    fall_die: int = 6
    caught_fall_die: int = 4
    piton_dice: tuple[int, ...] = (4, 6, 8, 10, 12, 20)  # the last repeats
    piton_holds_on: int = 3
    rope_save_dc: int = 15

    # Rulesets with DCs. A surface that has neither a DC nor `no_check_surfaces` cannot be climbed.
    surface_dc: tuple[tuple[Surface, int], ...] = ()
    condition_dc: tuple[tuple[Wetness, int], ...] = ()
    fifth_edition: bool = False  # 5e's exhaustion, traits, Guidance and death by massive damage

    # Them Bones.
    dexterity_bar: bool = True
    very_hard_dc: int = 21

    # The d20 procedure.
    abilities: tuple[Ability, ...] = ("str",)  # the best modifier counts
    skill: Literal["none", "athletics", "ranks"] = "none"
    thief_advantage: bool = False
    armor_penalty: tuple[tuple[Armor, int], ...] = ()
    race_bonus: tuple[tuple[Race, int], ...] = ()
    climb_speed_bonus: int = 0
    no_check_surfaces: tuple[Surface, ...] = ()
    min_checked_dc: int = 0  # a lower DC needs no check
    fall_margin: int = 5
    checks: CheckFrequency | None = None  # None checks before each move, and falls from where the climber is
    checks_per_round: int = 1
    speed: int = 30
    short_speed: int = 30  # of dwarves, gnomes and halflings
    slowing_armor: tuple[Armor, ...] = ()
    armored_speed: int = 20
    short_armored_speed: int = 15
    speed_divisor: int = 2  # a success gains the speed divided by this
    hauling: Literal["strength", "load"] = "strength"


TABLE_KEYS = ("surface_dc", "condition_dc", "armor_penalty", "race_bonus")
SPEC_RANGES = {
    "round_seconds": (1, 59),
    "max_flat_dice": (0, 500),
    "fall_die": (2, 100),  # a d1 would explode for ever
    "caught_fall_die": (1, 100),
    "piton_dice": (2, 100),
    "piton_holds_on": (0, 100),
    "rope_save_dc": (0, 40),
    "surface_dc": (0, 40),
    "condition_dc": (0, 20),
    "very_hard_dc": (1, 61),
    "armor_penalty": (0, 20),
    "race_bonus": (-20, 20),
    "climb_speed_bonus": (0, 20),
    "min_checked_dc": (0, 40),
    "fall_margin": (1, 40),
    "checks_per_round": (1, 4),
    "speed": (5, 120),
    "short_speed": (5, 120),
    "armored_speed": (5, 120),
    "short_armored_speed": (5, 120),
    "speed_divisor": (1, 5),  # at most the lowest speed, so that a success always gains a foot
}
MAX_PITON_DICE = 20


def extend_spec(base: RulesetSpec, overrides: Mapping[str, object]) -> RulesetSpec:
    """Return `base` with `overrides`, whose tables are merged into its own.

    Raise `UserError` if a value has the wrong type or is out of range.
    """
    values = msgspec.structs.asdict(base)
    for key, value in overrides.items():
        if key not in values:
            raise UserError(f"A ruleset has no key {key}.")
        is_table = key in TABLE_KEYS and isinstance(value, Mapping)
        values[key] = tuple({**dict(values[key]), **value}.items()) if is_table else value  # type: ignore[dict-item]
    try:
        spec = msgspec.convert(values, RulesetSpec)
    except msgspec.ValidationError as error:
        raise UserError(f"A ruleset value is not valid: {error}.") from None
    for key in overrides.keys() & SPEC_RANGES.keys():
        value = getattr(spec, key)
        for number in dict(value).values() if key in TABLE_KEYS else value if isinstance(value, tuple) else [value]:
            limits.validate_range(key, number, SPEC_RANGES)
    if not 1 <= len(spec.piton_dice) <= MAX_PITON_DICE:
        raise UserError(f"piton_dice must list from 1 to {MAX_PITON_DICE} dice, not {len(spec.piton_dice):,}.")
    if not spec.abilities:
        raise UserError("abilities must list at least one of str, dex and con.")
    return spec


def list_differences(spec: RulesetSpec, base: RulesetSpec) -> dict[str, object]:
    """Return the overrides that would extend `base` to `spec`."""
    differences: dict[str, object] = {}
    for key, value in msgspec.structs.asdict(spec).items():
        if value != (old := getattr(base, key)):
            differences[key] = dict(pair for pair in value if pair not in old) if key in TABLE_KEYS else value
    return differences
