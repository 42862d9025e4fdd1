"""Everything that a player or GM can do to a climb. Each class has one handler in `rules.engine`."""

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any, ClassVar

from rules.base import ClimberName, FrozenStruct, SavedClimberId, UserId, UserName
from rules.effects import Effect, Reaction
from rules.hazards import Hazard
from rules.plan import Plan
from rules.profile import Armor, Profile
from rules.route import Pitch

DEFAULT_GAP = 20


class Action(FrozenStruct, tag=True):
    """The class name is the stored tag, so renaming a subclass needs a migration."""

    overrules_plan: ClassVar[bool] = False  # a player who takes it leaves the party's plan


class ClimberAction(Action):
    """An action of one climber, taken by their player or by a GM."""

    climber_name: ClimberName


class ConsentAction(ClimberAction):
    """An action that needs the agreement of `target_name`'s player."""

    overrules_plan = True
    target_name: ClimberName


class GmAction(Action):
    """An action that only a GM may take."""


class Join(Action):
    profile: Profile
    owner_id: UserId | None = None
    saved_climber_id: SavedClimberId | None = None


class Leave(ClimberAction):
    pass


class Roll(ClimberAction):
    face: int | None = None  # of a physical die, rolled at the table


class Hold(ClimberAction):
    overrules_plan = True
    still: bool = True


class DrivePiton(ClimberAction):
    pass


class PitonEvery(ClimberAction):
    overrules_plan = True
    feet: int


class Belay(ClimberAction):
    overrules_plan = True
    target_name: ClimberName


class Haul(ConsentAction):
    lower: bool = False


class Release(ClimberAction):
    """Stop belaying and hauling."""

    overrules_plan = True


class Tie(ConsentAction):
    gap: int | None = None


class Untie(ClimberAction):
    overrules_plan = True
    cut: bool = False


class FixRope(ClimberAction):
    whole_stage: bool = False  # on every pitch down to the next ledge


class ThrowHook(ClimberAction):
    """Try to fix a rope from below with a grappling hook."""


class Spike(ClimberAction):
    """Get up a pitch, or out of a pit, on spikes from the pack."""


class Rest(ClimberAction):
    pass


class SkipRests(ClimberAction):
    on: bool = True


class TurnBack(ClimberAction):
    overrules_plan = True


class Retry(ClimberAction):
    pass


class UpdateProfile(ClimberAction):
    """Bring an edit of the saved climber onto the wall."""

    profile: Profile


class RequestConsent(Action):
    """Propose an action that needs the other climber's consent."""

    move: Tie | Haul


class AnswerConsent(ClimberAction):
    """`climber_name` answers the request of `target_name`."""

    target_name: ClimberName
    agrees: bool


class AnswerPrompt(ClimberAction):
    """Resume a suspended step. `value` is the face of a die, 1 to use a reaction, or 0 to decline either."""

    value: int = 0


class SetReaction(ClimberAction):
    reaction: Reaction
    on: bool = True


class FollowPlan(ClimberAction):
    on: bool = True


class ProposePlan(ClimberAction):
    plan: Plan


class AutoRoll(ClimberAction):
    """Have every round rolled without waiting, until something happens to this climber."""

    on: bool = True


class AddEffect(Action):
    """A player may give a helpful effect to any climber, and a GM any effect."""

    climber_name: ClimberName
    effect: Effect
    giver_name: ClimberName | None = None  # None for the GM


class RemoveEffect(ClimberAction):
    effect_name: str


class SetPlan(GmAction):
    plan: Plan | None


class RunRounds(GmAction):
    """Close rounds until the players or the GM have something to decide."""


class AddHazard(GmAction):
    number: int  # of the pitch
    hazard: Hazard


class StopHazard(GmAction):
    number: int  # of the pitch
    name: str


class RestoreReactions(GmAction):
    climber_name: ClimberName


class SetTypedDice(GmAction):
    on: bool


class NextRound(GmAction):
    rounds: int = 1


class End(GmAction):
    pass


class Remove(GmAction):
    climber_name: ClimberName


class Hit(GmAction):
    """Strike each of `climber_names` once with `hazard`, whose damage may be any dice expression."""

    climber_names: tuple[ClimberName, ...]
    hazard: Hazard


class Grant(GmAction):
    """Change a climber's next roll of any kind. Grants add up, and an empty one clears them."""

    climber_name: ClimberName
    advantage: int = 0
    bonus: int = 0
    bonus_dice: tuple[int, int] | None = None  # count and sides


class Adjust(GmAction):
    climber_name: ClimberName
    height: int | None = None
    hp: int | None = None
    exhaustion: int | None = None
    pitons: int | None = None
    along: int | None = None  # a position, which unlike a height can be anywhere on a traverse
    armor: Armor | None = None
    load: int | None = None


class ReduceFallDamage(GmAction):
    """Halve or cancel the damage of a climber's last fall."""

    climber_name: ClimberName
    cancel: bool = True


class Waive(GmAction):
    climber_name: ClimberName


class AllowRetry(GmAction):
    climber_name: ClimberName


class ChangePitch(GmAction):
    number: int
    pitch: Pitch


class SetRests(GmAction):
    on: bool


class SetAuto(GmAction):
    on: bool
    hours: int = 0  # after which a round closes without its silent players; 0 for never


class TransferGm(GmAction):
    gm: UserId | None
    gm_name: UserName = ""  # for the log, which cannot render a mention


def build_leaf_union(base: type) -> Any:
    """Return the union of the concrete subclasses of `base`, which is what msgspec needs to decode by tag."""
    children: list[type] = base.__subclasses__()
    return reduce(or_, map(build_leaf_union, children)) if children else base


if TYPE_CHECKING:
    AnyAction = Action
else:
    AnyAction = build_leaf_union(Action)
