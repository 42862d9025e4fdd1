"""Routes each component and modal interaction to a cog's method, by the name in its `custom_id`.

discord.py's `DynamicItem` does not respond if the component was just edited away, hides exceptions from error
handlers, and does not dispatch a modal that was opened before a restart. Routing the raw interaction avoids all three.
"""

import inspect
import re
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVar

from bot.client.responses import Interaction
from bot.parsing.modals import ModalValues
from bot.views.component_ids import ComponentName
from rules.errors import UserError

Callback = Callable[..., Awaitable[None]]
C = TypeVar("C", bound=Callback)

_CUSTOM_ID = re.compile(r"(?P<name>[a-z-]+)(?P<arguments>(?::[0-9]{1,18})*)")


def component_handler(name: ComponentName) -> Callable[[C], C]:
    """Mark a cog's method as the handler of `name`. It takes the interaction, then the `custom_id`'s arguments."""

    def mark_handler(callback: C) -> C:
        callback.__dict__["component_name"] = name
        return callback

    return mark_handler


class Handler(NamedTuple):
    callback: Callback
    argument_count: int


class ComponentRouter:
    def __init__(self) -> None:
        self.handlers: dict[str, Handler] = {}

    def register_cog(self, cog: object) -> None:
        for attribute, function in inspect.getmembers(type(cog), lambda member: hasattr(member, "component_name")):
            callback = getattr(cog, attribute)
            self.handlers[function.component_name] = Handler(callback, len(inspect.signature(callback).parameters) - 1)

    async def dispatch_interaction(self, interaction: Interaction) -> None:
        if match := _CUSTOM_ID.fullmatch(_get_payload(interaction).get("custom_id", "")):
            arguments = [int(argument) for argument in match["arguments"].split(":")[1:]]
            if (handler := self.handlers.get(match["name"])) and len(arguments) == handler.argument_count:
                await handler.callback(interaction, *arguments)
                return
        raise UserError("That control is out of date. /climb status shows the current card.")


def get_selected_value(interaction: Interaction) -> str:
    return str(next(iter(_get_payload(interaction).get("values", ())), ""))


def get_modal_values(interaction: Interaction) -> ModalValues:
    labels = _get_payload(interaction).get("components", ())
    fields = (label["component"] for label in labels if "component" in label)
    return {field["custom_id"]: tuple(field.get("values") or filter(None, [field.get("value")])) for field in fields}


def _get_payload(interaction: Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})
