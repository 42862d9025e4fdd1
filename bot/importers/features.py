"""The features, items and spells that affect a climb, by their normalized names."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.parsing.alias_table import normalize_alias
from rules.effects import Reaction, Trait


class Possession(NamedTuple):
    """A feature, item or spell of an exported character."""

    name: str
    is_active: bool = True  # false for an item that is not equipped, or lacks a required attunement


def _normalize_names(*names: str) -> frozenset[str]:
    return frozenset(map(normalize_alias, names))


NAMES_BY_TRAIT: dict[Trait, frozenset[str]] = {
    "reliable": _normalize_names("Reliable Talent"),
    "slow-fall": _normalize_names("Slow Fall"),
    "spider-climb": _normalize_names("Slippers of Spider Climbing", "Cloak of Arachnida"),
    "feather-fall": _normalize_names("Ring of Feather Falling"),
    "climbers-kit": _normalize_names("Climber's Kit"),
}
NAMES_BY_REACTION: dict[Reaction, frozenset[str]] = {"feather-fall": _normalize_names("Feather Fall")}
# These have a limited duration, so they are added during a climb and not stored in a profile.
TEMPORARY_NAMES = _normalize_names(
    "Rage",
    "Spider Climb",
    "Guidance",
    "Enhance Ability",
    "Fly",
    "Potion of Climbing",
    "Potion of Flying",
    "Winged Boots",
    "Wings of Flying",
    "Broom of Flying",
)
# These improve climbing, and give a climb speed only in some editions.
CLIMB_SPEED_NAMES = _normalize_names("Second-Story Work", "Athlete", "Gloves of Swimming and Climbing")
UNSUPPORTED_NAMES = _normalize_names(
    "Bardic Inspiration",
    "Boots of Levitation",
    "Carpet of Flying",
    "Dimension Door",
    "Flash of Genius",
    "Immovable Rod",
    "Indomitable",
    "Levitate",
    "Misty Step",
    "Remarkable Athlete",
    "Rope of Climbing",
    "Wild Shape",
)


def filter_names(possessions: Iterable[Possession], normalized_names: frozenset[str]) -> list[str]:
    """Return the names of the `possessions` that are in `normalized_names`."""
    return [name for name, _ in possessions if normalize_alias(name) in normalized_names]
