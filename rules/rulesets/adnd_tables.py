"""Tables that several AD&D books share. A triple is dry, damp, slippery."""

from typing import TypeVar

from rules.profile import Race
from rules.route import SHEER_SURFACES, Pitch, Surface

T = TypeVar("T")

PHB_CLIMB_WALLS = (85, 86, 87, 88, 90, 92, 94, 96, 98, 99, 99.1, 99.2, 99.3, 99.4, 99.5, 99.6, 99.7)
PHB_RACE: dict[Race, int] = {"dwarf": -10, "gnome": -15, "halfling": -15, "half-orc": 5}
RISK_MULTIPLIERS = (1, 2, 10)
THIEF_FEET: dict[Surface, tuple[int, int, int]] = {
    "smooth": (6, 3, 0),
    "cracked": (12, 6, 3),
    "rough": (18, 9, 6),
    "ledges": (24, 12, 9),
    "rope": (36, 24, 12),
    "tree": (60, 40, 20),
    "slope": (60, 30, 15),
    "rope-and-wall": (40, 30, 20),
}
_ROW_ALIASES: dict[Surface, Surface] = {"rock": "ledges", "overhang": "cracked"}


def get_table_row(pitch: Pitch) -> Surface:
    return _ROW_ALIASES.get(pitch.surface, pitch.surface)


def select_by_wetness(triple: tuple[T, T, T], pitch: Pitch) -> T:
    return triple[("dry", "damp", "slippery").index(pitch.condition)]


def get_dmg_rate(pitch: Pitch) -> int:
    return select_by_wetness(THIEF_FEET[get_table_row(pitch) if pitch.surface in SHEER_SURFACES else "ledges"], pitch)
