"""Traits, gear, spells, GM grants and waivers: everything that changes how the rules treat one climber."""

from typing import Literal, get_args

from rules.base import FrozenStruct

# The kinds that a profile can hold permanently.
Trait = Literal[
    "lucky",
    "reliable",
    "slow-fall",
    "spider-climb",
    "feather-fall",
    "resistance",
    "climbers-kit",
    "advantage",
    "guidance",
]
EffectKind = Literal[Trait, "disadvantage", "grant", "waiver"]
Reaction = Literal["feather-fall", "reroll"]


class Effect(FrozenStruct):
    """One effect on a climber.

    `advantage`, `bonus` and `bonus_dice` change climbing rolls. Those of a GM's grant change a roll of any kind.
    """

    kind: EffectKind
    name: str  # as players know it
    once: bool = False  # spent on the next roll that it changes
    advantage: int = 0  # 1, or -1 for disadvantage
    bonus: int = 0
    bonus_dice: tuple[int, int] | None = None  # count and sides

    @property
    def is_helpful(self) -> bool:
        """Whether a player may give it, as opposed to a GM alone."""
        return self.kind in get_args(Trait)

    def changes_roll(self, *, is_climbing_roll: bool) -> bool:
        return bool(self.advantage or self.bonus or self.bonus_dice) and (is_climbing_roll or self.kind == "grant")


WAIVER = Effect("waiver", "Dexterity bar waived")

# The first effect of each kind is also that kind's permanent form.
NAMED_EFFECTS = (
    Effect("spider-climb", "Spider Climb"),
    Effect("guidance", "Guidance", once=True, bonus_dice=(1, 4)),
    Effect("advantage", "Advantage", once=True, advantage=1),
    Effect("advantage", "Enhance Ability", advantage=1),
    Effect("advantage", "Potion of Climbing", advantage=1),
    Effect("advantage", "Knotted Rope", advantage=1),
    Effect("resistance", "Rage"),
    Effect("climbers-kit", "Climber's Kit"),
    Effect("feather-fall", "Ring of Feather Falling"),
    Effect("spider-climb", "Slippers of Spider Climbing"),
    Effect("spider-climb", "Flight"),
    Effect("lucky", "Lucky"),
    Effect("reliable", "Reliable Talent"),
    Effect("slow-fall", "Slow Fall"),
    Effect("disadvantage", "Disadvantage", once=True, advantage=-1),
)
EFFECTS_BY_KIND = {effect.kind: effect for effect in reversed(NAMED_EFFECTS)}
