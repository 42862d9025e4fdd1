"""What the engine asks a ruleset about one round on a pitch, and the types of the answer."""

from typing import Literal

from rules.base import FrozenStruct, replace
from rules.dice import DieRoll
from rules.effects import Effect
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch

Outcome = Literal["moved", "slipped", "fell", "balked"]


class ClimberCondition(FrozenStruct):
    """Everything but the position that an attempt can change about a climber."""

    exhaustion: int = 0
    stamina_used: int = 0  # progress rolls since the last rest
    overexerted: bool = False  # gained exhaustion since the last rest
    checked_distance: int = 0  # the feet along this pitch that passed checks cover
    effects: tuple[Effect, ...] = ()  # those added during the climb

    def apply_rest(self) -> "ClimberCondition":
        return replace(self, exhaustion=max(self.exhaustion - self.overexerted, 0), stamina_used=0, overexerted=False)

    def spend_effects(self, *, is_climbing_roll: bool) -> "ClimberCondition":
        """Return this condition without the single-use effects that a roll of this kind uses up."""
        if not self.effects:
            return self
        kept = (
            each for each in self.effects if not (each.once and each.changes_roll(is_climbing_roll=is_climbing_roll))
        )
        return replace(self, effects=tuple(kept))


class AttemptContext(FrozenStruct):
    """One climber on one pitch."""

    profile: Profile
    condition: ClimberCondition
    pitch: Pitch
    options: RuleOptions
    along: int = 0  # feet from the start of the pitch
    max_distance: int = 1  # feet to the end of the pitch or of the rope
    descending: bool = False
    rappelling: bool = False

    def spend_effects(self, *, is_climbing_roll: bool) -> "AttemptContext":
        if not self.condition.effects:
            return self
        return replace(self, condition=self.condition.spend_effects(is_climbing_roll=is_climbing_roll))


class Modifier(FrozenStruct):
    label: str  # for display only
    value: float
    is_effect: bool = False


class Check(FrozenStruct):
    """A roll with its working.

    `modifiers` add to the die, which must reach `target`. If `under` is set, they add up to the target instead. A
    progress roll has no target. `name` and `notes` are for display: the notes label what is not a sum, such as a cap.
    """

    name: str
    die: DieRoll
    modifiers: tuple[Modifier, ...] = ()
    target: int | None = None
    under: bool = False
    notes: tuple[str, ...] = ()

    @property
    def total(self) -> int:
        return self.die.kept if self.under else self.die.kept + sum_modifiers(self.modifiers)

    @property
    def margin(self) -> int:
        """The amount by which it passed; negative if it failed."""
        difference = self.total - (self.target or 0)
        return -difference if self.under else difference

    @property
    def passed(self) -> bool:
        return self.margin >= 0


class AttemptResult(FrozenStruct):
    """The result of a climber's rolls. `feet` are gained first, whatever the outcome.

    A climber who `slipped` may yet hold on; one who `balked` may not try this pitch again.
    """

    outcome: Outcome
    feet: int
    condition: ClimberCondition
    checks: tuple[Check, ...] = ()


def build_modifiers(*pairs: tuple[str, float]) -> tuple[Modifier, ...]:
    """Return a modifier for each label and value in `pairs` whose value is not 0."""
    return tuple([Modifier(label, value) for label, value in pairs if value])


def sum_modifiers(modifiers: tuple[Modifier, ...]) -> int:
    return int(sum([modifier.value for modifier in modifiers]))
