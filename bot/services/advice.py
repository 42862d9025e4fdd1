"""Converts the advice of the odds to the actions that carry it out."""

from collections.abc import Sequence

from bot.services.base import Service, transaction
from bot.services.permissions import Caller, authorize_action
from bot.services.references import ClimbReference, calculate_crc
from bot.storage.climbs import ClimbRecord
from rules import engine
from rules.actions import Action, Adjust, Belay, FixRope, PitonEvery, SkipRests, Untie
from rules.errors import UserError
from rules.odds.results import AdviceKind
from rules.state import Climb, Climber

# A `custom_id` holds an index into this tuple, so only append to it.
ADVICE_KINDS: tuple[AdviceKind, ...] = (
    "pitons",
    "belay-from-above",
    "belayer",
    "rests",
    "no-armor",
    "no-load",
    "fixed-rope",
)


def list_advice_actions(
    climb: Climb, climber: Climber, kind: AdviceKind, piton_every: int, actors: Sequence[Climber]
) -> list[Action]:
    """Return the allowed actions with which `actors` carry out their part of the advice `kind` for `climber`."""
    name, height = climber.name, climb.get_height(climber)
    helpers = [each for each in actors if each.name != name and not (each.belays or each.hauls)]
    helpers.sort(key=lambda each: (-climb.get_height(each), -each.profile.strength))
    above = [each for each in helpers if climb.get_height(each) > height]
    own_action: Action | None = None
    helper_actions: list[Action] = []
    match kind:
        case "pitons":
            own_action = PitonEvery(name, piton_every) if climber.piton_every != piton_every else None
            helper_actions = [Belay(each.name, name) for each in helpers if not climb.list_belayers(name)]
        case "belay-from-above":
            helper_actions = [Belay(each.name, name) for each in above]
        case "belayer":
            helper_actions = [Belay(each.name, name) for each in helpers]
        case "rests":
            own_action = SkipRests(name, on=False)
        case "no-armor":
            own_action = Adjust(name, armor="none") if climber.profile.armor != "none" else None
        case "no-load":
            own_action = Adjust(name, load=0) if climber.profile.load else None
        case "fixed-rope":
            stage = climb.route.get_stage(climber.position)
            anchor_position = stage.start if stage.rise < 0 else stage.end
            anchors = (each for each in actors if each.position == anchor_position)
            helper_actions = [FixRope(each.name, whole_stage=True) for each in anchors]
    actions = [own_action] if own_action and climber in actors and engine.is_action_allowed(climb, own_action) else []
    actions += [action for action in helper_actions if engine.is_action_allowed(climb, action)][:1]
    return [Untie(name), *actions] if actions and climber in actors and climb.find_rope(name) else actions


class AdviceService(Service):
    @transaction
    def apply_advice(
        self, caller: Caller, climb_id: int, name_crc: int, kind_index: int, piton_every: int
    ) -> ClimbRecord:
        """Apply, as one step, the part of an advice that the climbers whom `caller` controls can carry out."""
        record = self._services.climbs.get_latest(caller, ClimbReference(climb_id))
        climb = record.climb
        climber = next((each for each in climb.climbers if calculate_crc(each.name) == name_crc), None)
        if climb.ended or not climber or kind_index >= len(ADVICE_KINDS):
            raise UserError("That advice is out of date. Press Odds for the advice as it is now.")
        actors = caller.list_controlled_climbers(climb)
        if not (actions := list_advice_actions(climb, climber, ADVICE_KINDS[kind_index], piton_every, actors)):
            raise UserError("No climber of yours has anything left to do for that. Another player or the GM may.")
        step = engine.StepResult(climb)
        for action in actions:
            authorized, events = authorize_action(caller, step.climb, action)
            step = step.append_step(engine.StepResult(step.climb, events))
            step = step.append_step(engine.apply_action(step.climb, authorized, self._services.dice))
        return self._repositories.climbs.append_step(record, step, self._services.clock())
