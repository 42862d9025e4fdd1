"""The parts of a character that matter to a climb. One profile serves every ruleset."""

from typing import Literal

from msgspec import field
from msgspec.structs import fields

from rules.base import ClimberName, FrozenStruct, replace
from rules.effects import Reaction, Trait

__all__ = ["Ability", "Armor", "Profile", "Race", "Training", "Trait", "is_trained"]

Ability = Literal["str", "dex", "con"]
Training = Literal["none", "trained", "expert", "half"]
Race = Literal["human", "dwarf", "elf", "gnome", "half-elf", "half-orc", "halfling", "other"]
Armor = Literal["none", "leather", "padded", "studded", "scale", "chain", "banded", "splint", "plate", "full-plate"]

_PROFICIENCY_HALVES: dict[Training, int] = {"none": 0, "half": 1, "trained": 2, "expert": 4}


def is_trained(training: Training) -> bool:
    """Return whether `training` counts as trained. Half proficiency adds to rolls, and does not."""
    return training in ("trained", "expert")


class Profile(FrozenStruct, cache_hash=True):
    name: ClimberName
    level: int = 1
    strength: int = field(default=10, name="str")
    dexterity: int = field(default=10, name="dex")
    constitution: int = field(default=10, name="con")
    hp: int = 10
    athletics: Training = "none"
    acrobatics: Training = "none"
    saves: tuple[Ability, ...] = ()
    traits: tuple[Trait, ...] = ()
    pitons: int = 10
    thief: bool = False
    race: Race = "human"
    armor: Armor = "none"
    load: int = 0
    weight: int = 200
    ranks: int | None = None
    climb_walls: float | None = None
    speed: int | None = None
    climb_speed: int | None = None
    check_bonus: int = 0
    save_bonus: int = 0
    reactions: tuple[Reaction, ...] = ()
    # Losses carried over from earlier climbs. `hp` and `pitons` remain the maximums.
    exhaustion: int = 0
    wounds: int = 0
    pitons_used: int = 0

    @property
    def proficiency(self) -> int:
        return 2 + (self.level - 1) // 4

    @property
    def hp_left(self) -> int:
        return max(0, self.hp - self.wounds)

    @property
    def pitons_left(self) -> int:
        return max(0, self.pitons - self.pitons_used)

    @property
    def is_short(self) -> bool:
        return self.race in ("dwarf", "gnome", "halfling")

    def clear_losses(self) -> "Profile":
        return replace(self, exhaustion=0, wounds=0, pitons_used=0)

    def to_dict(self) -> dict[str, object]:
        """Return every value, under the key that files and commands use."""
        return {each.encode_name: getattr(self, each.name) for each in fields(self)}

    def get_modifier(self, ability: Ability) -> int:
        score = self.strength if ability == "str" else self.dexterity if ability == "dex" else self.constitution
        return (score - 10) // 2

    def get_skill_bonus(self, training: Training) -> int:
        return self.proficiency * _PROFICIENCY_HALVES[training] // 2
