"""Drafts: requests that are stored between two interactions, because a `custom_id` is too short for them."""

from bot.parsing.modals import ModalValues
from bot.services.base import Service, transaction
from bot.services.permissions import Caller
from rules.base import FrozenStruct
from rules.options import RuleOptions
from rules.route import Route
from rules.scene import Scene


class ClimbConfig(FrozenStruct):
    """The configuration of a climb that has not started yet."""

    route: Route
    rules: str
    options: RuleOptions
    gm: int
    joins: bool = True
    auto: bool = False
    route_id: int | None = None  # the saved route that `route` was copied from


class RejectedModal(FrozenStruct):
    """The values of a modal that failed validation, kept to prefill it."""

    values: dict[str, tuple[str, ...]]


class RouteImport(FrozenStruct):
    """A parsed route file whose overwrite of a saved route awaits confirmation."""

    route: Route  # has a name, even if `scene.route` has none
    scene: Scene


class DraftService(Service):
    def get_modal_values(self, caller: Caller, draft_id: int) -> ModalValues:
        return self._repositories.drafts.load(caller.user_id, caller.scope_id, draft_id, RejectedModal).values

    @transaction
    def save_modal_values(self, caller: Caller, values: ModalValues) -> int:
        """Store the `values` of a rejected modal, and return the draft's id."""
        return self._repositories.drafts.save(caller.user_id, caller.scope_id, RejectedModal(dict(values)))
