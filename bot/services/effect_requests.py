"""Requests that add and remove effects."""

from dataclasses import dataclass

from bot.parsing.effects import parse_active_effect_name
from bot.services.action_requests import STALE_CHOICE_ERROR, RequestContext
from bot.services.references import find_climber_by_crc
from rules import actions
from rules.actions import Action
from rules.effects import NAMED_EFFECTS, Effect
from rules.errors import UserError
from rules.state import Climber


@dataclass(frozen=True)
class AddEffectRequest:
    effect: Effect
    climber_name: str | None

    def build_action(self, context: RequestContext) -> Action:
        target = context.resolve_climber(self.climber_name)
        return actions.AddEffect(target.name, self.effect, self._find_giver_name(context, target))

    def _find_giver_name(self, context: RequestContext, target: Climber) -> str | None:
        """Return the name of the caller's climber, or None if the caller gives the effect as the GM."""
        caller, own = context.caller, context.caller.list_own_climbers(context.climb)
        if not self.effect.is_helpful or (not own and caller.can_run(context.climb)):
            return None
        return target.name if target in own else context.resolve_climber(None).name


@dataclass(frozen=True)
class RemoveEffectRequest:
    effect_name: str
    climber_name: str | None

    def build_action(self, context: RequestContext) -> Action:
        climber = context.resolve_climber(self.climber_name)
        return actions.RemoveEffect(climber.name, parse_active_effect_name(self.effect_name, climber.condition.effects))


@dataclass(frozen=True)
class EffectMenuRequest:
    """The option `value` of the effects menu of the climber whose name has the CRC `name_crc`."""

    name_crc: int
    value: str

    def build_action(self, context: RequestContext) -> Action:
        if climber := find_climber_by_crc(context.climb, self.name_crc):
            match list_effect_choices(climber).get(self.value):
                case actions.AddEffect(effect=effect):
                    return AddEffectRequest(effect, climber.name).build_action(context)
                case actions.RemoveEffect() as removal:
                    return removal
        raise UserError(STALE_CHOICE_ERROR)


def list_effect_choices(climber: Climber) -> dict[str, actions.AddEffect | actions.RemoveEffect]:
    """Return the actions of the effects menu of `climber` by option value, allowed or not."""
    name = climber.name
    return {
        **{f"Remove {effect.name}": actions.RemoveEffect(name, effect.name) for effect in climber.condition.effects},
        **{f"Add {effect.name}": actions.AddEffect(name, effect, name) for effect in NAMED_EFFECTS},
    }
