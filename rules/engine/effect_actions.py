"""Adding and removing effects, of which a GM's grants and waivers are two kinds."""

from collections.abc import Iterable

from rules import limits
from rules.actions import AddEffect, Grant, RemoveEffect, Waive
from rules.base import replace
from rules.effects import WAIVER, Effect
from rules.engine.context import StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.state import Climber


@handles(AddEffect)
def apply_add_effect(context: StepContext, action: AddEffect) -> None:
    """Add the effect, in place of a single-use one of its kind."""
    climber, effect = context[action.climber_name], action.effect
    if climber.dead:
        raise UserError(f"{climber.name} is dead, so {effect.name} would do nothing.")
    if effect.kind not in context.ruleset.effect_kinds:
        raise UserError(f"{effect.name} does nothing under {context.ruleset.title}.")
    if effect.kind in climber.profile.traits:
        raise UserError(f"{climber.name} has the same effect as {effect.name} permanently.")
    for other in climber.condition.effects:
        if other.kind == effect.kind and (effect.once or not other.once):
            raise UserError(f"{climber.name} has {other.name} already, and effects of one kind do not stack.")
    _set_effects(context, climber, (*(each for each in climber.condition.effects if each.kind != effect.kind), effect))
    context.emit_event(action)


@handles(RemoveEffect)
def apply_remove_effect(context: StepContext, action: RemoveEffect) -> None:
    climber = context[action.climber_name]
    if all(effect.name != action.effect_name for effect in climber.condition.effects):
        raise UserError(f"{climber.name} has no {action.effect_name} to remove. Permanent effects are on the sheet.")
    _set_effects(context, climber, (each for each in climber.condition.effects if each.name != action.effect_name))
    context.emit_event(action)


@handles(Grant)
def apply_grant(context: StepContext, action: Grant) -> None:
    climber = context[action.climber_name]
    others = [effect for effect in climber.condition.effects if effect.kind != "grant"]
    earlier = next((effect for effect in climber.condition.effects if effect.kind == "grant"), None)
    if action == Grant(climber.name) and not earlier:
        raise UserError("Give advantage, disadvantage or a bonus.")
    if earlier and action != Grant(climber.name):
        advantage = max(-1, min(earlier.advantage + action.advantage, 1))
        bonus_dice = _add_bonus_dice(earlier.bonus_dice, action.bonus_dice)
        action = Grant(climber.name, advantage, earlier.bonus + action.bonus, bonus_dice)
    limits.validate_range("bonus", action.bonus)
    if action.bonus_dice:
        limits.validate_range("bonus dice", action.bonus_dice[0])
        limits.validate_range("bonus die", action.bonus_dice[1])
    grant = Effect("grant", "GM", True, action.advantage, action.bonus, action.bonus_dice)
    _set_effects(context, climber, [*others, grant] if grant.changes_roll(is_climbing_roll=False) else others)
    context.emit_event(action)


def _add_bonus_dice(first: tuple[int, int] | None, second: tuple[int, int] | None) -> tuple[int, int] | None:
    if not (first and second):
        return first or second
    if first[1] != second[1]:
        raise UserError(f"A bonus of {first[0]}d{first[1]} is waiting. Clear it with an empty grant to use other dice.")
    return first[0] + second[0], first[1]


@handles(Waive)
def apply_waive(context: StepContext, action: Waive) -> None:
    climber = context[action.climber_name]
    if not context.ruleset.has_dexterity_bar:
        raise UserError(f"{context.ruleset.title} has no Dexterity bar. Allow another try, or fix a rope.")
    if WAIVER in climber.condition.effects:
        raise UserError(f"The Dexterity bar is waived for {climber.name} already.")
    _set_effects(context, climber, (*climber.condition.effects, WAIVER))
    context.emit_event(action)


def _set_effects(context: StepContext, climber: Climber, effects: Iterable[Effect]) -> None:
    context.put_climber(replace(climber, condition=replace(climber.condition, effects=tuple(effects))))
