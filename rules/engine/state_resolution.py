"""The consequences that follow from a climb's state alone, resolved after every action and round."""

from rules.base import replace
from rules.engine import falling, hauling, queries, rope_teams
from rules.engine.context import StepContext
from rules.events import GotStuck, Revealed, Unroped
from rules.obstacles import Obstacle, Remedy
from rules.state import Climb, Climber, Status

BLOCKED_BY_ROPE = Obstacle("blocked-by-rope", ("untie",))


def resolve_state(context: StepContext) -> None:
    for climber in context.climb.climbers:
        if not climber.dead and context.ruleset.is_exhaustion_fatal(climber.condition):
            context.put_climber(replace(climber, dead=True))
    while True:
        _release_idle_helpers(context)
        _reveal_pitches(context)
        update_statuses(context)
        faller = next((each for each in context.climb.climbers if _must_fall(context.climb, each)), None)
        if not faller:
            return
        falling.resolve_fall(context, faller.name)


def drop_stale_obstacles(context: StepContext, start_index: int) -> None:
    """Remove each `GotStuck` from `start_index` on that is no longer true, or that the plan will deal with."""
    climb = context.climb

    def is_stale(event: GotStuck) -> bool:
        climber = next((each for each in climb.climbers if each.name == event.climber_name), None)
        if not climber or climber.obstacle != event.obstacle:
            return True
        return bool(climb.plan and queries.is_under_plan(climb, climber) and climber.name != climb.plan.leader)

    events = context.events[start_index:]
    context.events[start_index:] = [event for event in events if not (isinstance(event, GotStuck) and is_stale(event))]


def _release_idle_helpers(context: StepContext) -> None:
    for name in [each.name for each in context.climb.climbers if each.belays or each.hauls]:
        climb, helper = context.climb, context[name]
        if not (helper.is_conscious and climb.is_standing(helper)):
            context.put_climber(replace(helper, belays=None, hauls=None))
            if not helper.is_conscious:
                _drop_load(context, helper)
        elif helper.hauls:
            if hauling.find_destination(climb, helper, helper.hauls) is None:
                context.put_climber(replace(helper, hauls=None))
        elif helper.belays and climb.has_arrived(context[helper.belays]):
            # If their climber arrived by a turn in this round, belaying it was the helper's turn.
            context.put_climber(replace(helper, belays=None, acted=helper.acted or context[helper.belays].acted))


def _drop_load(context: StepContext, helper: Climber) -> None:
    """Unsecure whomever the unconscious `helper` held. One who releases a rope on purpose ties it off first."""
    for name in (helper.belays, helper.hauls and helper.hauls.target_name):
        if name and not (context.climb.list_belayers(name) or context.climb.list_haulers(name)):
            context.put_climber(replace(context[name], hanging=False))


def _must_fall(climb: Climb, climber: Climber) -> bool:
    if climber.is_conscious or climb.is_standing(climber) or queries.is_hauled(climb, climber):
        return False
    rope = climb.find_rope(climber.name)
    return not climber.hanging or bool(rope and not any(climb.get_climber(name).is_conscious for name in rope.members))


def _reveal_pitches(context: StepContext) -> None:
    for climber in context.climb.climbers:
        climb = context.climb
        location = climb.locate_pitch(climber)
        if (location.pitch.hidden or location.pitch.note) and not climber.depth_below_foot:
            pitch = replace(location.pitch, hidden=False)
            context.climb = replace(climb, route=climb.route.replace_pitch(location.number, replace(pitch, note="")))
            context.emit_event(Revealed(location.number, queries.get_rigged_pitch(climb, pitch), location.pitch.hidden))


def update_statuses(context: StepContext) -> None:
    """Set each climber's `status` and `obstacle`, and emit `GotStuck` for each new obstacle."""
    climbers_before = context.climb.climbers
    for climber in climbers_before:
        status, obstacle = calculate_status(context.climb, climber)
        if obstacle and obstacle.is_barred and context.climb.find_rope(climber.name):
            rope_teams.remove_from_rope(context, climber.name)
            context.emit_event(Unroped(climber.name))
        if (status, obstacle) != (climber.status, climber.obstacle):
            context.put_climber(replace(climber, status=status, obstacle=obstacle))
    while blocked := _find_blocked_climber(context.climb):
        context.put_climber(replace(blocked, status="stuck", obstacle=BLOCKED_BY_ROPE))
    for before, after in zip(climbers_before, context.climb.climbers, strict=True):
        if after.obstacle and after.obstacle != before.obstacle:
            context.emit_event(GotStuck(after.name, after.obstacle))


def calculate_status(climb: Climb, climber: Climber) -> tuple[Status, Obstacle | None]:
    """Return the status and obstacle of `climber`, leaving out any rope team."""
    if not climber.is_conscious:
        return "dead" if climber.dead else "down", None
    has_arrived, ruleset = climb.has_arrived(climber), climb.ruleset
    if climber.belays or (climber.hauls and not has_arrived):
        return "belaying", None
    if climber.depth_below_foot:
        return "fallen", Obstacle("below-foot", ruleset.ascent_remedies)
    if climber.fallen or has_arrived:
        return "fallen" if climber.fallen else "done", None
    attempt = queries.build_attempt_context(climb, climber)
    if climb.has_failed_pitch(climber) and not ruleset.has_effect(attempt, "spider-climb"):
        has_rope = attempt.rappelling or queries.is_roped(climb.route, ruleset, climb.locate_pitch(climber).pitch)
        remedies: tuple[Remedy, ...] = ("gm-retry",) if has_rope else ("gm-retry", "fixed-rope")
        return "stuck", Obstacle("failed-check", remedies + ruleset.list_rescues(attempt))
    obstacle = ruleset.find_obstacle(attempt)
    return "stuck" if obstacle else "climbing", obstacle


def _find_blocked_climber(climb: Climb) -> Climber | None:
    """Return a climber who is blocked by a rope companion who cannot move."""
    for rope in climb.ropes:
        members = [climb.get_climber(name) for name in rope.members]
        immobile = {each.name for each in members if each.status != "climbing" and not queries.is_hauled(climb, each)}
        for climber in members:
            if immobile and climber.status == "climbing" and immobile & set(queries.list_blockers(climb, climber)):
                return climber
    return None
