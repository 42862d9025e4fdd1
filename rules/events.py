"""What a step did, as data: dice, modifiers and results. Heights are feet above the foot."""

from typing import TYPE_CHECKING, Literal

from rules.actions import AnyAction, build_leaf_union
from rules.attempts import Check, Modifier, Outcome
from rules.base import ClimberName, FrozenStruct
from rules.dice import DicePool, DieRoll
from rules.effects import Reaction
from rules.hazards import Hazard
from rules.obstacles import Obstacle
from rules.options import RuleOptions
from rules.plan import Plan
from rules.prompts import Prompt
from rules.route import Ledge, Pitch, Route, Way

StopReason = Literal["complete", "harm", "fell-back", "reveal", "plan-changed", "stalled", "suspended", "limit"]


class EventBase(FrozenStruct, tag=True):
    pass


class Started(EventBase):
    route: Route  # as players see it
    rules: str
    options: RuleOptions


class Joined(EventBase):
    climber_name: ClimberName
    npc: bool = False


class AttemptMade(EventBase):
    climber_name: ClimberName
    outcome: Outcome
    way: Way
    feet: int
    height: int
    checks: tuple[Check, ...] = ()
    exhaustion: int = 0  # the new level, if this attempt added one
    ladder_siege: bool = False
    arrived: bool = False
    roped_short: bool = False  # the roll was good for more feet than the rope allowed
    stopped_at: Ledge | None = None  # what ends the pitch, if the roll was good for more feet than were left of it


class Waited(EventBase):
    climber_name: ClimberName
    for_ladder: bool = False


class SavesRolled(EventBase):
    """The rolls to hold on after a slip or a blow."""

    climber_name: ClimberName
    checks: tuple[Check, ...]
    held: bool


class Fell(EventBase):
    climber_name: ClimberName
    height: int


class PitonTested(EventBase):
    """A piton with no `die` was too far away to keep the climber off the floor."""

    height: int
    die: DieRoll | None
    held: bool


class RopeTested(EventBase):
    """A belayer or a rope companion takes the weight. One who is down has no `check`."""

    climber_name: ClimberName
    check: Check | None
    pulled_off: bool = False


class RopeSlack(EventBase):
    """A companion is too near the floor for the rope to come tight on them."""

    climber_name: ClimberName


class BelayLost(EventBase):
    climber_name: ClimberName


class Revived(EventBase):
    climber_name: ClimberName


class ProfileUpdated(EventBase):
    climber_name: ClimberName
    keys: tuple[str, ...]  # the profile keys that changed


class Landed(EventBase):
    climber_name: ClimberName
    feet: int
    caught: bool
    hp_before: int
    hp: int
    position: int = 0  # where the fall began
    height: int = 0  # where it ended
    pool: DicePool | None = None
    modifiers: tuple[Modifier, ...] = ()
    damage: int = 0
    weakened_to: int | None = None  # hit points after exhaustion's cut
    dead: bool = False
    save: Check | None = None
    injury: int = 0
    softened_by: Literal["resistance", "feather-fall"] | None = None


class HazardMissed(EventBase):
    """The d100 in `die` was above the hazard's chance."""

    climber_name: ClimberName
    hazard: Hazard
    die: DieRoll


class DamageDealt(EventBase):
    """A pitch's hazard, or a blow from the GM. `hazard.damage` is the expression that `pools` were rolled for."""

    climber_name: ClimberName
    damage: int
    hp_before: int
    hp: int
    hazard: Hazard
    pools: tuple[DicePool, ...] = ()
    dead: bool = False
    save: Check | None = None
    chance_die: DieRoll | None = None
    by_gm: bool = True


class FallDamageReduced(EventBase):
    climber_name: ClimberName
    cancelled: bool
    hp_before: int
    hp: int
    injury: int = 0


class PitonsDriven(EventBase):
    climber_name: ClimberName
    heights: tuple[int, ...]
    left: int
    belayed: bool


class RopeFixed(EventBase):
    climber_name: ClimberName
    number: int


class HookThrown(EventBase):
    climber_name: ClimberName
    check: Check


class Hauled(EventBase):
    """Moved without a roll: by `helpers`, or on `spikes` of their own."""

    climber_name: ClimberName
    way: Way
    feet: int
    height: int
    helpers: tuple[ClimberName, ...] = ()
    spikes: int = 0
    took_ten_minutes: bool = False


class TooHeavy(EventBase):
    climber_name: ClimberName
    weight: int
    limit: int


class Rested(EventBase):
    climber_name: ClimberName
    exhaustion: int | None = None  # the new level, if the rest removed one


class GotStuck(EventBase):
    climber_name: ClimberName
    obstacle: Obstacle


class Unroped(EventBase):
    climber_name: ClimberName


class Revealed(EventBase):
    number: int
    pitch: Pitch
    was_hidden: bool = False  # otherwise only its note is new


class Prompted(EventBase):
    prompt: Prompt


class ReactionAnswered(EventBase):
    climber_name: ClimberName
    reaction: Reaction
    used: bool
    fallers: tuple[ClimberName, ...] = ()


class ActionQueued(EventBase):
    """An action waits for a suspended step. `climber_name` is None if it is no one climber's."""

    climber_name: ClimberName | None = None


class ActionDropped(EventBase):
    """A queued action was no longer allowed when its turn came."""

    climber_name: ClimberName | None = None


class PlanChanged(EventBase):
    """The leader or belayer could not go on, and has been replaced."""

    plan: Plan | None


class RunStopped(EventBase):
    """The last event of a `RunRounds` step."""

    reason: StopReason


class RoundClosed(EventBase):
    number: int


class ActedFor(EventBase):
    """The GM took the following action for this climber's player."""

    climber_name: ClimberName


class Undone(EventBase):
    events: "tuple[Event, ...]"


# An action with no result to report is its own event.
if TYPE_CHECKING:
    Event = EventBase | AnyAction
else:
    Event = build_leaf_union(EventBase) | AnyAction
