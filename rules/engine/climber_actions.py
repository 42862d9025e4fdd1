"""Joining, leaving, consent, and the actions that change only whether and which way a climber moves."""

from rules import limits
from rules.actions import (
    AnswerConsent,
    AutoRoll,
    Haul,
    Hold,
    Join,
    Leave,
    Remove,
    RequestConsent,
    Retry,
    Tie,
    TurnBack,
    UpdateProfile,
)
from rules.base import replace
from rules.engine import rope_teams
from rules.engine.context import StepContext
from rules.engine.registry import handles, run_handler
from rules.errors import UserError
from rules.events import Joined, ProfileUpdated
from rules.state import Climb, Climber

MAX_CONSENT_REQUESTS = 3


@handles(Join)
def apply_join(context: StepContext, action: Join) -> None:
    climbers, profile = context.climb.climbers, action.profile
    if len(climbers) >= limits.MAX_CLIMBERS_PER_CLIMB:
        raise UserError(f"A climb takes at most {limits.MAX_CLIMBERS_PER_CLIMB} climbers. Someone must leave first.")
    if any(climber.name.casefold() == profile.name.casefold() for climber in climbers):
        raise UserError(f"Someone named {profile.name} is on this climb already.")
    climber = replace(
        Climber.from_profile(profile, context.ruleset),
        owner_id=action.owner_id,
        saved_climber_id=action.saved_climber_id,
    )
    for previous in (each for each in context.climb.departed if each.saved_climber_id == action.saved_climber_id):
        climber = _restore_departed(context.climb, climber, previous)
    departed = tuple(each for each in context.climb.departed if each.saved_climber_id != action.saved_climber_id)
    context.climb = replace(context.climb, climbers=(*climbers, climber), departed=departed)
    context.emit_event(Joined(profile.name, npc=action.owner_id is None and context.climb.gm is not None))


def _restore_departed(climb: Climb, joining: Climber, previous: Climber) -> Climber:
    """Return `joining` with the losses and history of `previous`, so that rejoining restores nothing."""
    wounds, exhaustion, pitons = climb.calculate_losses(previous)
    return replace(
        joining,
        hp=min(max(joining.hp - wounds, 0), joining.profile.hp),
        pitons=max(joining.pitons - pitons, 0),
        condition=replace(
            previous.condition, checked_distance=0, exhaustion=max(joining.condition.exhaustion + exhaustion, 0)
        ),
        acted=previous.acted,
        dead=previous.dead,
        failed_pitches=previous.failed_pitches,
        met_hazards=previous.met_hazards,
        used_reactions=previous.used_reactions,
        falls=previous.falls,
        damage=previous.damage,
        injuries=previous.injuries,
    )


@handles(UpdateProfile)
def apply_update_profile(context: StepContext, action: UpdateProfile) -> None:
    """Replace the climber's profile. Their name, and all that this climb or an earlier one has cost them, stay."""
    climber = context.require_conscious(action.climber_name)
    old = climber.profile
    new = replace(
        action.profile, name=old.name, wounds=old.wounds, exhaustion=old.exhaustion, pitons_used=old.pitons_used
    )
    old_values = old.to_dict()
    if not (keys := tuple(key for key, value in new.to_dict().items() if value != old_values[key])):
        raise UserError(f"{old.name} is on the wall with those figures already.")
    losses = context.climb.calculate_losses(climber)
    hp, pitons = min(max(new.hp_left - losses.wounds, 0), new.hp), max(new.pitons_left - losses.pitons, 0)
    context.put_climber(replace(climber, profile=new, hp=hp, pitons=pitons, last_fall=None))
    context.emit_event(ProfileUpdated(old.name, keys))


@handles(Leave, Remove)
def apply_leave(context: StepContext, action: Leave | Remove) -> None:
    name = context[action.climber_name].name
    if context[name].saved_climber_id:
        context.climb = replace(
            context.climb, departed=(*context.climb.departed, replace(context[name], belays=None, hauls=None))
        )
    rope_teams.remove_from_rope(context, name)
    for helper in context.climb.list_belayers(name):
        context.put_climber(replace(helper, belays=None))
    for helper in context.climb.list_haulers(name):
        context.put_climber(replace(helper, hauls=None))
    context.climb = replace(
        context.climb,
        climbers=tuple(climber for climber in context.climb.climbers if climber.name != name),
        consent_requests=tuple(
            request
            for request in context.climb.consent_requests
            if name not in (request.climber_name, request.target_name)
        ),
    )
    context.emit_event(action)


@handles(Hold)
def apply_hold(context: StepContext, action: Hold) -> None:
    climber = context.require_conscious(action.climber_name)
    if climber.holding == action.still:
        raise UserError(f"{climber.name} is {'already' if action.still else 'not'} holding still.")
    if action.still and climber.status != "climbing":
        raise UserError(f"{climber.name} is {climber.status}, and so is not moving anyway.")
    context.put_climber(replace(climber, holding=action.still))
    context.emit_event(action)


@handles(AutoRoll)
def apply_auto_roll(context: StepContext, action: AutoRoll) -> None:
    climber = context.require_conscious(action.climber_name)
    if climber.auto_rolls == action.on:
        raise UserError(f"{climber.name} is {'already' if action.on else 'not'} being rolled for.")
    context.put_climber(replace(climber, auto_rolls=action.on))
    context.emit_event(action)


@handles(TurnBack)
def apply_turn_back(context: StepContext, action: TurnBack) -> None:
    climber = context.require_conscious(action.climber_name)
    if climber.depth_below_foot and climber.obstacle:
        raise UserError(climber.obstacle.format_sentence(climber.name))
    if climber.position == 0 and climber.heading > 0:
        raise UserError(f"{climber.name} is still at the start. They can hold still or leave.")
    if context.climb.find_rope(climber.name):
        raise UserError(f"{climber.name} is on a rope team. Untie, turn back, and rope up again with those who follow.")
    condition = replace(climber.condition, checked_distance=0)
    context.put_climber(
        replace(
            climber, heading=-climber.heading, condition=condition, fallen=False, holding=False, belays=None, hauls=None
        )
    )
    context.emit_event(action)


@handles(Retry)
def apply_retry(context: StepContext, action: Retry) -> None:
    climber = context.require_conscious(action.climber_name)
    if climber.obstacle:
        raise UserError(climber.obstacle.format_sentence(climber.name))
    if not climber.fallen or climber.depth_below_foot:
        raise UserError(f"{climber.name} has no fall to get up from.")
    if climber.heading > 0 and context.climb.has_arrived(climber):
        raise UserError(f"{climber.name} fell to the end of the route, so their climb is over.")
    heading = 1 if context.climb.has_arrived(climber) else climber.heading
    context.put_climber(replace(climber, fallen=False, holding=False, heading=heading, belays=None, hauls=None))
    context.emit_event(action)


@handles(RequestConsent)
def apply_request(context: StepContext, action: RequestConsent) -> None:
    # A dry run raises any error for the asker, and resolves the gap that the other player agrees to.
    run_handler(dry_run := StepContext(context.climb, context.dice), action.move)
    action = RequestConsent(next(event for event in dry_run.events if isinstance(event, Tie | Haul)))
    if action.move in context.climb.consent_requests:
        raise UserError(f"{action.move.target_name} has been asked already, and has yet to answer.")
    others = [request for request in context.climb.consent_requests if request.climber_name != action.move.climber_name]
    context.climb = replace(context.climb, consent_requests=(*others, action.move)[-MAX_CONSENT_REQUESTS:])
    context.emit_event(action)


@handles(AnswerConsent)
def apply_answer(context: StepContext, action: AnswerConsent) -> None:
    requests = [
        request
        for request in context.climb.consent_requests
        if (request.climber_name, request.target_name) == (action.target_name, action.climber_name)
    ]
    if not requests:
        raise UserError(f"{action.target_name} is not waiting for an answer from {action.climber_name}.")
    context.climb = replace(
        context.climb,
        consent_requests=tuple(request for request in context.climb.consent_requests if request not in requests),
    )
    context.emit_event(action)
    if action.agrees:
        run_handler(context, requests[0])
