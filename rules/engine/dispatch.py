"""The engine's entry points, which chain steps: answers, queued actions, runs and rounds that close themselves."""

from rules import limits
from rules.actions import Action, AnswerPrompt, ClimberAction, End, NextRound, Roll, RunRounds
from rules.base import replace
from rules.dice import DiceSource, ScriptedDice
from rules.engine import climber_actions, effect_actions, gm_actions, planning, queries
from rules.engine.context import AnswerRequiredError, StepContext
from rules.engine.player_input import validate_face
from rules.engine.registry import handles, run_handler
from rules.engine.steps import StepResult, resume_step, run_step
from rules.errors import DiceExhaustedError, UserError
from rules.events import (
    ActionDropped,
    ActionQueued,
    DamageDealt,
    Landed,
    PlanChanged,
    Revealed,
    RunStopped,
    Started,
    StopReason,
)
from rules.options import RuleOptions
from rules.route import Route
from rules.state import Climb, Suspension

# Importing a module registers its handlers, and nothing else imports these.
_HANDLER_MODULES = (climber_actions, effect_actions, gm_actions)


def start_climb(
    route: Route,
    rules: str,
    options: RuleOptions,
    *,
    gm: int | None = None,
    auto: bool = False,
    allows_typed_dice: bool = False,
) -> StepResult:
    climb = Climb(
        route, rules, options, pitons=route.fixed_pitons, gm=gm, auto=auto, allows_typed_dice=allows_typed_dice
    )
    return StepResult(climb, (Started(route.redact_hidden(), rules, options),))


def apply_action(climb: Climb, action: Action, dice: DiceSource) -> StepResult:
    """Apply `action` to `climb`, with all that follows by itself. Raise `UserError` if the rules do not allow it."""
    if climb.ended:
        raise UserError("This climb has ended. Start another, or have the GM undo the end.")
    if climb.suspension:
        result = _apply_while_suspended(climb, climb.suspension, action, dice)
    else:
        result = run_step(climb, action, dice)
        if isinstance(action, RunRounds):
            result = _run_rounds(result, dice)
    return result if isinstance(action, RunRounds) else _close_auto_rounds(result, climb, dice)


def is_action_allowed(climb: Climb, action: Action) -> bool:
    """Return whether the rules would allow `action` on `climb` now. No die is rolled to find out."""
    try:
        _validate_action(climb, action)
    except UserError:
        return False
    return not climb.ended


def _validate_action(climb: Climb, action: Action) -> None:
    if (suspension := climb.suspension) and not isinstance(action, AnswerPrompt):
        if isinstance(action, NextRound | RunRounds | End):
            return
        if action in suspension.queue or len(suspension.queue) >= limits.MAX_QUEUED_ACTIONS:
            reason = "That is" if action in suspension.queue else "Too much is"
            raise UserError(f"{reason} waiting already for {suspension.prompt.climber_name}'s answer.")
    try:
        run_handler(StepContext(climb, ScriptedDice(())), action)
    except (DiceExhaustedError, AnswerRequiredError):
        return


@handles(AnswerPrompt)
def validate_answer(context: StepContext, action: AnswerPrompt) -> None:
    """Raise `UserError` unless `action` answers the open prompt. `resume_step` applies it."""
    suspension = context.climb.suspension
    if not suspension or suspension.prompt.climber_name != action.climber_name:
        raise UserError(f"Nothing is waiting for an answer from {action.climber_name}.")
    if action.value and suspension.prompt.kind == "die":
        validate_face(action.value, suspension.prompt.sides)


def _apply_while_suspended(climb: Climb, suspension: Suspension, action: Action, dice: DiceSource) -> StepResult:
    _validate_action(climb, action)
    if isinstance(action, AnswerPrompt):
        return _apply_queue(resume_step(suspension, action.value, dice), suspension, dice)
    if isinstance(action, NextRound | RunRounds | End):
        return _decline_and_apply(climb, suspension, action, dice)
    queued = replace(climb, suspension=replace(suspension, queue=(*suspension.queue, action)))
    return StepResult(queued, (ActionQueued(_find_climber_name(action)),))


def _decline_and_apply(climb: Climb, first: Suspension, action: Action, dice: DiceSource) -> StepResult:
    """Decline the open prompt for everyone whom it could go to, then apply `action` unless that is done or blocked."""
    result = StepResult(climb)
    while (suspension := result.climb.suspension) and (
        isinstance(action, End)
        or (suspension.prompt.kind, suspension.prompt.fallers) == (first.prompt.kind, first.prompt.fallers)
    ):
        result = result.append_step(_apply_queue(resume_step(suspension, 0, dice), suspension, dice))
    if isinstance(action, RunRounds) and (reason := _find_stop_reason(climb, result)):
        return result.append_step(StepResult(result.climb, (RunStopped(reason),)))
    has_closed_round = isinstance(action, NextRound) and result.climb.rounds > climb.rounds
    if result.climb.suspension or has_closed_round or not is_action_allowed(result.climb, action):
        return result
    return result.append_step(apply_action(result.climb, action, dice))


def _apply_queue(result: StepResult, suspension: Suspension, dice: DiceSource) -> StepResult:
    """Apply the actions that waited for `suspension`, unless `result` is still part of its step."""
    if result.climb.suspension:
        return result
    queue = suspension.queue
    if result.climb.rounds > suspension.base.rounds:
        # Closing the round has rolled for everyone, so only a typed die is lost.
        dropped = (ActionDropped(each.climber_name) for each in queue if isinstance(each, Roll) and each.face)
        result = result.append_step(StepResult(result.climb, tuple(dropped)))
        queue = tuple(action for action in queue if not isinstance(action, Roll))
    for index, action in enumerate(queue):
        try:
            result = result.append_step(run_step(result.climb, action, dice))
        except UserError:
            result = result.append_step(StepResult(result.climb, (ActionDropped(_find_climber_name(action)),)))
        if following := result.climb.suspension:
            following = replace(following, queue=queue[index + 1 :])
            return result._replace(climb=replace(result.climb, suspension=following))
    return result


def _find_climber_name(action: Action) -> str | None:
    return action.climber_name if isinstance(action, ClimberAction) else None


def _run_rounds(result: StepResult, dice: DiceSource) -> StepResult:
    reason: StopReason | None = None
    for _ in range(limits.MAX_ROUNDS_PER_RUN):
        step = run_step(result.climb, NextRound(), dice)
        reason = _find_stop_reason(result.climb, step)
        result = result.append_step(step)
        if reason:
            break
    return result.append_step(StepResult(result.climb, (RunStopped(reason or "limit"),)))


def _find_stop_reason(before: Climb, step: StepResult) -> StopReason | None:
    """Return why the round in `step`, played from `before`, leaves something to decide, or None if it does not."""
    if step.climb.suspension:
        return "suspended"
    for event in step.events:
        match event:
            case Landed() if event.hp < event.hp_before or event.damage or event.injury:
                return "harm"
            case DamageDealt() if event.damage:
                return "harm"
            case Landed() if _has_fallen_back(before, step.climb, event.climber_name):
                return "fell-back"
            case Revealed() if event.was_hidden:
                return "reveal"
            case PlanChanged():
                return "plan-changed"
    if queries.can_close_round(step.climb):
        return None
    return "complete" if queries.is_complete(step.climb) else "stalled"


def _has_fallen_back(before: Climb, after: Climb, name: str) -> bool:
    climber = next((each for each in after.climbers if each.name == name), None)
    if not climber or queries.has_finished(after, climber):
        return False
    is_below_stage = climber.position < planning.get_current_stage(before).start
    return climber.fallen or (is_below_stage and queries.is_under_plan(after, climber))


def _close_auto_rounds(result: StepResult, before: Climb, dice: DiceSource) -> StepResult:
    """Close each `auto` round that waits for no player, until one leaves something to decide."""
    if not result.climb.auto:
        return result
    has_lost_player = len(result.climb.climbers) < len(before.climbers) and bool(queries.list_pending_players(before))
    has_begun = any(climber.acted for climber in (*result.climb.climbers, *result.climb.departed))
    has_paused = _find_stop_reason(before, result) is not None
    is_due = has_begun or has_lost_player or (_runs_unattended(result.climb) and not has_paused)
    for _ in range(limits.MAX_ROUNDS_PER_RUN):
        if not (is_due and queries.is_waiting_for_no_player(result.climb)):
            break
        step = run_step(result.climb, NextRound(), dice)
        is_due = _runs_unattended(step.climb) and not (has_paused or _find_stop_reason(result.climb, step))
        result = result.append_step(step)
    return result


def _runs_unattended(climb: Climb) -> bool:
    """Return whether someone moves in this round who needs no press: hauled, rolled for, or sent on by the plan."""
    pending = queries.list_pending_climbers(climb)
    return any(
        each.auto_rolls or queries.is_hauled(climb, each) or queries.is_under_plan(climb, each) for each in pending
    )
