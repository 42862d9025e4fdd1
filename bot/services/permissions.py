"""The identity of a caller, and the authorization of actions."""

from typing import NamedTuple

from rules.actions import (
    Action,
    AddEffect,
    ClimberAction,
    ConsentAction,
    GmAction,
    Join,
    RemoveEffect,
    RequestConsent,
    Tie,
)
from rules.errors import UserError
from rules.events import ActedFor
from rules.state import Climb, Climber


class Caller(NamedTuple):
    user_id: int
    scope_id: int  # the guild's id, or the negated user id in a DM
    channel_id: int
    is_server_gm: bool = False  # has the GM role, or `can_manage_server`
    can_manage_server: bool = False  # has Manage Server, or is in a DM

    def is_gm(self, climb: Climb) -> bool:
        """Return whether the caller is a GM of `climb`, and so may read its hidden pitches."""
        return self.is_server_gm or climb.gm == self.user_id

    def can_run(self, climb: Climb) -> bool:
        """Return whether the caller may take GM actions on `climb`. Its players may, once its GM is erased."""
        return self.is_gm(climb) or (climb.gm is None and bool(self.list_own_climbers(climb)))

    def require_can_run(self, climb: Climb) -> None:
        if not self.can_run(climb):
            raise UserError(
                "Only this climb's GM can do that. So can the server's GM role, and anyone with Manage Server."
            )

    def list_own_climbers(self, climb: Climb) -> list[Climber]:
        return [climber for climber in climb.climbers if climber.owner_id == self.user_id]

    def list_controlled_climbers(self, climb: Climb) -> list[Climber]:
        """Return the climbers of `climb` that the caller may act for."""
        return list(climb.climbers) if self.can_run(climb) else self.list_own_climbers(climb)


def authorize_action(caller: Caller, climb: Climb, action: Action) -> tuple[Action, tuple[ActedFor, ...]]:
    """Return the action to apply for `caller`, and an event for each other player's climber that it acts for.

    An `action` that needs another player's consent becomes a request for it. Raise `UserError` if it is forbidden.
    """
    if requires_gm(caller, climb, action):
        caller.require_can_run(climb)
    if not isinstance(action, ClimberAction):
        return action, ()
    controlled = caller.list_controlled_climbers(climb)
    affected = [climb.get_climber(action.climber_name)]
    if affected[0] not in controlled:
        raise UserError(f"{action.climber_name} is not your climber. Only their player or the GM can act for them.")
    if isinstance(action, ConsentAction) and (target := climb.get_climber(action.target_name)).is_conscious:
        if target not in controlled:
            return RequestConsent(action), ()  # type: ignore[arg-type]  # msgspec needs the field as a union
        affected.append(target)
    if isinstance(action, Tie) and not caller.can_run(climb):
        _require_own_rope_teams(caller, climb, action)
    return action, tuple(
        ActedFor(climber.name) for climber in affected if climber.owner_id not in (None, caller.user_id)
    )


def requires_gm(caller: Caller, climb: Climb, action: Action) -> bool:
    match action:
        case Join():
            return action.owner_id != caller.user_id
        case AddEffect():
            own_names = [climber.name for climber in caller.list_own_climbers(climb)]
            return not (action.effect.is_helpful and action.giver_name in own_names)
        case RemoveEffect():
            effects = climb.get_climber(action.climber_name).condition.effects
            return any(effect.name == action.effect_name and not effect.is_helpful for effect in effects)
    return isinstance(action, GmAction)


def _require_own_rope_teams(caller: Caller, climb: Climb, tie: Tie) -> None:
    """Raise `UserError` if `tie` would change another player's rope team without their consent."""
    ropes = filter(None, map(climb.find_rope, (tie.climber_name, tie.target_name)))
    for member in (climb.get_climber(name) for rope in ropes for name in rope.members):
        if member.is_conscious and member.owner_id != caller.user_id:
            raise UserError(f"{member.name} is on that rope too. Name them instead, so that they can agree.")
