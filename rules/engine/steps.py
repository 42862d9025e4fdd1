"""One action applied to a climb, as a step that may suspend for a player's answer and resume."""

from typing import NamedTuple

from rules.actions import Action, AnswerConsent, AutoRoll, ClimberAction, End, Hold, NextRound, RunRounds, Tie
from rules.base import replace
from rules.dice import DicePool, DiceSource, ReplayingDice
from rules.engine import planning, rounds
from rules.engine.context import AnswerRequiredError, StepContext
from rules.engine.registry import handles, run_handler
from rules.engine.state_resolution import drop_stale_obstacles, resolve_state
from rules.events import (
    AttemptMade,
    BelayLost,
    DamageDealt,
    Event,
    GotStuck,
    Landed,
    Prompted,
    Revived,
    SavesRolled,
)
from rules.state import Climb, Suspension


class StepResult(NamedTuple):
    climb: Climb
    events: tuple[Event, ...] = ()

    def append_step(self, following: "StepResult") -> "StepResult":
        return StepResult(following.climb, self.events + following.events)


def run_step(climb: Climb, action: Action, dice: DiceSource) -> StepResult:
    """Apply `action` to `climb`. The result has a `suspension` if the step has stopped at a prompt."""
    if climb.allows_typed_dice or any(climber.profile.reactions for climber in climb.climbers):
        return _run_suspendable_step(climb, action, dice)
    context = StepContext(climb, dice)
    _apply_with_consequences(context, action)
    return StepResult(context.climb, tuple(context.events))


def resume_step(suspension: Suspension, answer: int, dice: DiceSource) -> StepResult:
    """Continue the step in `suspension` with `answer`, and return the events that it has not yet emitted."""
    answers = (*suspension.answers, answer)
    step = _run_suspendable_step(
        suspension.base, suspension.action, dice, suspension.dice_history, answers, suspension.event_count
    )
    if step.climb.suspension:
        return step._replace(
            climb=replace(step.climb, suspension=replace(step.climb.suspension, queue=suspension.queue))
        )
    return step


def _run_suspendable_step(
    base: Climb,
    action: Action,
    dice: DiceSource,
    dice_history: tuple[int | DicePool, ...] = (),
    answers: tuple[int, ...] = (),
    emitted_count: int = 0,
) -> StepResult:
    replaying_dice = ReplayingDice(dice, dice_history)
    context = StepContext(base, replaying_dice, answers)
    try:
        _apply_with_consequences(context, action)
    except AnswerRequiredError as required:
        # A `GotStuck` can still be withdrawn, so it is held back until the step is complete.
        events = [event for event in context.events if not isinstance(event, GotStuck)]
        suspension = Suspension(required.prompt, base, action, tuple(replaying_dice.history), answers, len(events))
        return StepResult(
            replace(context.climb, suspension=suspension), (*events[emitted_count:], Prompted(required.prompt))
        )
    emitted = [index for index, event in enumerate(context.events) if not isinstance(event, GotStuck)][:emitted_count]
    return StepResult(context.climb, tuple(event for index, event in enumerate(context.events) if index not in emitted))


def _apply_with_consequences(context: StepContext, action: Action) -> None:
    before = context.climb
    run_handler(context, action)
    if not isinstance(action, NextRound | End):  # a round resolves the state as it closes
        for name in _list_overruling_names(action, context.events):
            planning.leave_plan(context, name, holds_still=action == Hold(name))
        resolve_state(context)
        planning.follow_plan(context)
        _announce_side_effects(context, before)
        drop_stale_obstacles(context, 0)
    _cancel_auto_rolls(context)


@handles(RunRounds)
def apply_run_rounds(context: StepContext, _action: RunRounds) -> None:
    """Prepare a run: the fallen get up. `dispatch` then closes each round as a step of its own."""
    planning.retry_fallen(context, only_unhurt=False)
    resolve_state(context)
    planning.follow_plan(context)
    rounds.require_can_close(context.climb)


def _list_overruling_names(action: Action, events: list[Event]) -> list[str]:
    """Return the climbers to whom `action` gives an order of their own, directly or by consent."""
    if isinstance(action, AnswerConsent):
        action = next((event for event in events if isinstance(event, Action) and event.overrules_plan), action)
    if not (action.overrules_plan and isinstance(action, ClimberAction)):
        return []
    return [action.climber_name, action.target_name] if isinstance(action, Tie) else [action.climber_name]


def _announce_side_effects(context: StepContext, before: Climb) -> None:
    """Emit what an action did to climbers whom it does not name, comparing them with `before`."""
    climb = context.climb
    were_dead = {climber.name for climber in before.climbers if climber.dead}
    for climber in climb.climbers:
        name = climber.name
        if name in were_dead and not climber.dead:
            context.emit_event(Revived(name))
        is_waiting = climber.holding and climb.is_standing(climber)
        if (
            before.list_belayers(name)
            and not climb.list_belayers(name)
            and climber.status == "climbing"
            and not is_waiting
        ):
            context.emit_event(BelayLost(name))


def _cancel_auto_rolls(context: StepContext) -> None:
    """Hand a climber back to their player once they slip, tire, fall, take damage or get stuck."""
    for climber in context.climb.climbers:
        if climber.auto_rolls and any(_is_incident(event, climber.name) for event in context.events):
            context.put_climber(replace(climber, auto_rolls=False))
            context.emit_event(AutoRoll(climber.name, on=False))


def _is_incident(event: Event, name: str) -> bool:
    match event:
        case SavesRolled() | Landed() | GotStuck():
            return event.climber_name == name
        case DamageDealt():
            return event.climber_name == name and event.damage > 0
        case AttemptMade():
            return event.climber_name == name and event.exhaustion > 0
    return False
