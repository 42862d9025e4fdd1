"""The handler of each action class."""

from collections.abc import Callable
from typing import Any, TypeVar

from rules.actions import Action
from rules.engine.context import StepContext

ActionT = TypeVar("ActionT", bound=Action)
Handler = Callable[[StepContext, ActionT], None]

_HANDLERS: dict[type[Action], Handler[Any]] = {}


def handles(*action_types: type[ActionT]) -> Callable[[Handler[Any]], Handler[ActionT]]:
    """Return a decorator that registers a function as the handler of `action_types`."""

    def register_handler(handler: Handler[Any]) -> Handler[ActionT]:
        _HANDLERS.update(dict.fromkeys(action_types, handler))
        return handler

    return register_handler


def run_handler(context: StepContext, action: Action) -> None:
    """Apply `action` to `context`. Raise `UserError` if the rules do not allow it."""
    _HANDLERS[type(action)](context, action)
