"""Closes rounds without a press for each: a GM's run, and the timeout of an `auto` round."""

import asyncio

from bot.services.base import Service, transaction
from bot.services.permissions import Caller
from bot.services.references import ClimbReference
from bot.storage.climbs import ClimbRecord
from rules import engine
from rules.actions import NextRound, RunRounds


class RunService(Service):
    async def run_rounds(self, caller: Caller, reference: ClimbReference) -> ClimbRecord:
        """Apply `RunRounds` in a thread, as one step. If another step is saved meanwhile, run again from its state."""
        record = self._services.climbs.get_latest(caller, reference)
        # A concurrent step that closes a round makes this request stale, even if it came from a slash command.
        reference = ClimbReference(record.id, round_revision=record.revision)
        while True:
            caller.require_can_run(record.climb)
            step = await asyncio.to_thread(engine.apply_action, record.climb, RunRounds(), self._services.dice)
            if updated := await self._append_if_current(caller, record, step):
                return updated
            record = self._services.climbs.get_latest(caller, reference)

    def list_overdue_climb_ids(self) -> list[int]:
        return self._repositories.climb_queries.list_overdue_climb_ids(self._services.clock())

    async def close_overdue_round(self, climb_id: int) -> ClimbRecord | None:
        """Close the round of `climb_id` and return the climb, or None if the round is not overdue or cannot close."""
        record = self._repositories.climbs.get_by_id(climb_id)
        is_overdue = self._repositories.climb_queries.is_overdue(climb_id, self._services.clock())
        if not (record and is_overdue and engine.is_action_allowed(record.climb, NextRound())):
            return None
        step = await asyncio.to_thread(engine.apply_action, record.climb, NextRound(), self._services.dice)
        return await self._append_if_current(None, record, step)

    @transaction
    def _append_if_current(
        self, _caller: Caller | None, record: ClimbRecord, step: engine.StepResult
    ) -> ClimbRecord | None:
        """Append `step` unless the climb differs from `record`. An erasure changes the state but not the revision.

        `transaction` counts the step towards the rate limit of `_caller`.
        """
        current = self._repositories.climbs.get_by_id(record.id)
        if not current or (current.revision, current.climb) != (record.revision, record.climb):
            return None
        return self._repositories.climbs.append_step(current, step, self._services.clock())
