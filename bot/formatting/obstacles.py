"""Formatting of obstacles, in one sentence for all the climbers whom the same one stops."""

from collections.abc import Iterable, Sequence

from bot.formatting.text import format_bold, format_list
from rules.base import replace
from rules.events import GotStuck
from rules.obstacles import Obstacle, ObstacleKind

# For the kinds whose own reason includes one climber's score.
_SHARED_REASONS: dict[ObstacleKind, str] = {
    "dexterity": "needs Dexterity {required} for this wall",
    "check-too-hard": "needs {required} on a Climb check and cannot roll it",
}


def group_by_obstacle(events: Iterable[GotStuck]) -> list[list[GotStuck]]:
    """Group `events` whose obstacles differ only in the climber's own score, with one event for each climber."""
    groups: dict[Obstacle, dict[str, GotStuck]] = {}
    for event in events:
        key = replace(event.obstacle, actual=0, skill=None, skill_bonus=0)
        groups.setdefault(key, {})[event.climber_name] = event
    return [list(group.values()) for group in groups.values()]


def format_obstacle_group(group: Sequence[GotStuck]) -> str:
    obstacle, names = group[0].obstacle, format_list([format_bold(event.climber_name) for event in group])
    if len(group) == 1:
        return obstacle.format_sentence(names)
    reason = _SHARED_REASONS.get(obstacle.kind, "").format(required=obstacle.required) or obstacle.format_reason()
    return f"{names} are stuck: each {reason}. What would help: {obstacle.format_remedies()}."
