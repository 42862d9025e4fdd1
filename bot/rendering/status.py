"""The status that an image shows for a climber."""

from bot.formatting.climb_status import is_waiting_under_plan
from rules.engine.queries import is_hauled
from rules.state import Climb, Climber, Status


def get_displayed_status(climb: Climb, climber: Climber) -> Status:
    """Return the status of `climber`, who is not shown as stuck while hauled or waiting under the plan."""
    return "climbing" if climber.status == "stuck" and describe_status(climb, climber) != "stuck" else climber.status


def describe_status(climb: Climb, climber: Climber) -> str:
    if climber.status in ("climbing", "stuck") and is_hauled(climb, climber):
        return "being hauled"
    return "waiting" if is_waiting_under_plan(climb, climber) else climber.status
