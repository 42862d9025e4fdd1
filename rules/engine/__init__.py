"""The state machine: `apply_action(climb, action, dice)` returns the next climb and the events on the way to it."""

from rules.engine.dispatch import apply_action, is_action_allowed, start_climb
from rules.engine.steps import StepResult

__all__ = ["StepResult", "apply_action", "is_action_allowed", "start_climb"]
