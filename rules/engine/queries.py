"""Read-only queries on a climb: what each climber faces, and who can move."""

from collections.abc import Iterable

from rules.attempts import AttemptContext
from rules.base import replace
from rules.route import Pitch, PitchLocation, Route, Way
from rules.rulesets.base import MAX_SIEGE_LADDER_CLIMBERS, Ruleset
from rules.state import Climb, Climber


def is_roped(route: Route, ruleset: Ruleset, pitch: Pitch, way: Way = "down") -> bool:
    """Return whether a rope sets the difficulty of `pitch`: a fixed one, or a rappel's that has no rule of its own."""
    rappel_rope = _is_rappel(route, pitch) and not (ruleset.has_rappel_rule and way == "down")
    return pitch.surface != "ladder" and (pitch.roped or rappel_rope)


def _is_rappel(route: Route, pitch: Pitch) -> bool:
    return route.direction == "rappel" and not pitch.traverse


def get_rigged_pitch(climb: Climb, pitch: Pitch) -> Pitch:
    """Return `pitch` with `roped` set wherever a rope counts, so that the DC shown is the DC rolled against."""
    return pitch if pitch.hidden else replace(pitch, roped=is_roped(climb.route, climb.ruleset, pitch, "up"))


def get_effective_pitch(climb: Climb, location: PitchLocation) -> tuple[Pitch, bool]:
    """Return the pitch at `location` with any rope counted, and whether the ruleset's own rappel rule applies."""
    if location.way == "down" and climb.ruleset.has_rappel_rule and _is_rappel(climb.route, location.pitch):
        return location.pitch, True
    return location.pitch.to_rope_surface() if is_roped(
        climb.route, climb.ruleset, location.pitch, location.way
    ) else location.pitch, False


def build_attempt_context(climb: Climb, climber: Climber) -> AttemptContext:
    location = climb.locate_pitch(climber)
    pitch, rappelling = get_effective_pitch(climb, location)
    max_distance = min([pitch.height - location.along, *calculate_slack(climb, climber).values()])
    return AttemptContext(
        climber.profile,
        climber.condition,
        pitch,
        climb.options,
        along=location.along,
        max_distance=max_distance,
        descending=location.way == "down",
        rappelling=rappelling,
    )


def calculate_slack(climb: Climb, climber: Climber) -> dict[str, int]:
    """Return the feet that each neighbour on the rope lets `climber` move, by name."""
    rope = climb.find_rope(climber.name)
    if not rope:
        return {}
    index = rope.members.index(climber.name)
    limits = {}
    if index > 0:
        ahead = climb.get_climber(rope.members[index - 1])
        limits[ahead.name] = max(ahead.progress - climber.progress, 0)
    if index + 1 < len(rope.members):
        behind = climb.get_climber(rope.members[index + 1])
        limits[behind.name] = max(behind.progress + rope.gap - climber.progress, 0)
    return limits


def list_blockers(climb: Climb, climber: Climber) -> list[str]:
    return [name for name, feet in calculate_slack(climb, climber).items() if not feet]


def find_siege_ladder(climb: Climb, climber: Climber) -> int | None:
    """Return the number of `climber`'s pitch if it is a ladder with a limit of climbers a round."""
    location = climb.locate_pitch(climber)
    return location.number if location.pitch.surface == "ladder" and climb.ruleset.has_minute_rounds else None


def is_ladder_full(climb: Climb, climber: Climber) -> bool:
    return (
        bool(climb.on_ladders)
        and climb.on_ladders.count(find_siege_ladder(climb, climber)) >= MAX_SIEGE_LADDER_CLIMBERS
    )


def calculate_haul_limit(climb: Climb, climber: Climber) -> int | None:
    """Return the pounds that `climber`'s haulers can move together, or None for no limit."""
    helpers = climb.list_haulers(climber.name)
    # A belayer pays out rope through the pitons, which takes no strength.
    if any(helper.hauls and helper.hauls.lower and helper.belays == climber.name for helper in helpers):
        return None
    return sum_haul_limits(climb.ruleset, helpers)


def sum_haul_limits(ruleset: Ruleset, helpers: Iterable[Climber]) -> int | None:
    limits = [ruleset.calculate_haul_limit(helper.profile) for helper in helpers]
    return None if None in limits else sum(filter(None, limits))


def is_hauled(climb: Climb, climber: Climber) -> bool:
    if not climb.list_haulers(climber.name):
        return False
    limit = calculate_haul_limit(climb, climber)
    return limit is None or limit >= climber.profile.weight


def is_moving(climber: Climber) -> bool:
    return climber.status == "climbing" and not climber.holding


def can_take_turn(climb: Climb, climber: Climber) -> bool:
    if climber.acted:
        return False
    if is_hauled(climb, climber):
        return True
    return is_moving(climber) and not list_blockers(climb, climber) and not is_ladder_full(climb, climber)


def list_pending_climbers(climb: Climb) -> list[Climber]:
    return [climber for climber in climb.climbers if can_take_turn(climb, climber)]


def list_pending_players(climb: Climb) -> list[Climber]:
    """Return the climbers whose players have a roll left to make in this round."""
    pending = list_pending_climbers(climb)
    return [each for each in pending if each.owner_id and not each.auto_rolls and not is_hauled(climb, each)]


def is_under_plan(climb: Climb, climber: Climber) -> bool:
    """Return whether the party's plan gives `climber` their orders."""
    return climb.plan is not None and climber.follows_plan and climber.heading > 0 and not climber.dead


def can_close_round(climb: Climb) -> bool:
    return any(climber.acted or can_take_turn(climb, climber) for climber in climb.climbers)


def has_stopped(climb: Climb) -> bool:
    """Return whether play has begun and no climber is moving."""
    is_anyone_moving = any(climber.status == "climbing" or climber.hauls for climber in climb.climbers)
    has_begun = climb.rounds > 0 or any(climber.acted for climber in climb.climbers)
    return has_begun and not (is_anyone_moving or climb.suspension)


def has_finished(climb: Climb, climber: Climber) -> bool:
    """Return whether `climber` is done, or has fallen to the end of a descent."""
    return climber.status == "done" or (
        climber.status == "fallen" and climber.heading > 0 and climb.has_arrived(climber)
    )


def is_complete(climb: Climb) -> bool:
    """Return whether every climber has finished, so that nothing is left to play or to decide."""
    return bool(climb.climbers) and all(
        has_finished(climb, climber) and not climber.hauls for climber in climb.climbers
    )


def is_waiting_for_no_player(climb: Climb) -> bool:
    """Return whether an `auto` round could close and no player has a roll left to make in it."""
    return (
        climb.auto
        and not (climb.ended or climb.suspension)
        and can_close_round(climb)
        and not list_pending_players(climb)
    )


def get_stamina(climb: Climb, climber: Climber) -> tuple[int, int] | None:
    """Return `climber`'s rolls left and their allowance, or None if the ruleset has no stamina."""
    allowance = climb.ruleset.get_stamina(climber.profile, get_effective_pitch(climb, climb.locate_pitch(climber))[0])
    return None if allowance is None else (max(allowance - climber.condition.stamina_used, 0), allowance)
