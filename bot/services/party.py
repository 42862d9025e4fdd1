"""The party that a server last climbed with."""

import re

from bot.services.action_requests import build_join
from bot.services.base import Service, transaction
from bot.services.permissions import Caller
from bot.services.references import ClimbReference
from bot.storage.climbers import ClimberRecord
from bot.storage.climbs import ClimbRecord
from rules import engine
from rules.actions import Join
from rules.base import replace
from rules.errors import UserError
from rules.state import Climb, Climber

_ERASED_NAME_PATTERN = re.compile(r"Climber \d+")  # the alias that the anonymizer gives an erased user's climber


class PartyService(Service):
    def find_last_party(self, caller: Caller) -> tuple[Climber, ...]:
        """Return the party of the scope's newest climb that has one, if `caller` was its GM or has no climber.

        Each climber has their owner's current saved profile, under their name on that climb.
        """
        climb = self._find_last_party_climb(caller)
        if not climb or (climb.gm != caller.user_id and self._services.climbers.find_active(caller)):
            return ()
        return tuple(
            replace(climber, profile=replace(saved.profile, name=climber.name)) if saved else climber
            for climber, saved in self._list_members(climb)
        )

    @transaction
    def join_last_party(self, caller: Caller, climb_id: int) -> tuple[ClimbRecord, list[UserError]]:
        """Join the previous party to `climb_id` in one step. Return the climb, and an error for each failed join."""
        record = self._services.climbs.get_latest(caller, ClimbReference(climb_id))
        caller.require_can_run(record.climb)
        previous = self._find_last_party_climb(caller, excluded_id=climb_id)
        members = self._list_members(previous) if previous else []
        if not members:
            raise UserError("There is no earlier party here to bring back. Each player can press Join.")
        step, errors = engine.StepResult(record.climb), []
        joined_ids = {climber.saved_climber_id or climber.name for climber in record.climb.climbers}
        for climber, saved in members:
            if (climber.saved_climber_id or climber.name) in joined_ids:
                continue
            try:
                owner = caller._replace(user_id=climber.owner_id or caller.user_id)
                join = build_join(owner, step.climb, saved) if saved else Join(climber.profile)
                step = step.append_step(engine.apply_action(step.climb, join, self._services.dice))
            except UserError as error:
                errors.append(error)
        if not step.events:
            raise errors[0] if errors else UserError("The whole of the last party is on this climb already.")
        return self._repositories.climbs.append_step(record, step, self._services.clock()), errors

    def _find_last_party_climb(self, caller: Caller, excluded_id: int = 0) -> Climb | None:
        climb_id = self._repositories.climb_queries.find_last_party_climb_id(caller.scope_id, excluded_id)
        record = self._repositories.climbs.get_by_id(climb_id) if climb_id else None
        return record.climb if record else None

    def _list_members(self, climb: Climb) -> list[tuple[Climber, ClimberRecord | None]]:
        """Return each climber of `climb` with their saved record, or None for an NPC. Omit deleted and erased ones."""
        members: list[tuple[Climber, ClimberRecord | None]] = []
        for climber in climb.climbers:
            if climber.owner_id is None:
                if not _ERASED_NAME_PATTERN.fullmatch(climber.name):
                    members.append((climber, None))
            elif saved := self._repositories.climbers.find_by_id(climber.owner_id, climber.saved_climber_id):
                members.append((climber, saved))
        return members
