"""Erases the data of users who ask, and of guilds that have removed the bot."""

import time
from collections.abc import Iterator, Set

from bot.services.base import Service, transaction, write_operation
from bot.services.permissions import Caller
from bot.storage.climbs import MAX_STEPS_PER_CLIMB
from rules import engine
from rules.actions import NextRound
from rules.engine.queries import is_waiting_for_no_player

# A compaction delays every write, so each second that it takes postpones the next one by this many.
COMPACTION_COOLDOWN_FACTOR = 60


class PrivacyService(Service):
    _next_compaction_time = 0

    async def erase_user(self, caller: Caller) -> None:
        """Delete the data of `caller` in every scope. Its bytes stay in the files until `compact_database`."""
        await self._run_batches(self._erase_user(caller.user_id))

    async def erase_removed_guilds(self, present_ids: Set[int]) -> None:
        """Mark every known guild outside `present_ids` as removed, and erase those whose grace period has expired."""
        await self._reconcile_guilds(present_ids)
        await self._run_batches(self._erase_departed())

    @write_operation  # the repository runs `VACUUM`
    def compact_database(self) -> bool:
        """Remove the bytes of erased data from the files, and return False if that must be retried later."""
        erasure, clock = self._repositories.erasure, self._services.clock
        if erasure.is_compaction_pending() and clock() >= self._next_compaction_time:
            start_time = time.perf_counter()
            erasure.compact_database()
            self._next_compaction_time = clock() + round(time.perf_counter() - start_time) * COMPACTION_COOLDOWN_FACTOR
        return not erasure.is_compaction_pending()

    @transaction
    def mark_guild_present(self, guild_id: int) -> None:
        self._repositories.erasure.mark_present([guild_id])

    @transaction
    def cancel_guild_erasure(self, guild_id: int) -> None:
        self._repositories.erasure.clear_removal(guild_id)

    @transaction
    def _reconcile_guilds(self, present_ids: Set[int]) -> None:
        erasure = self._repositories.erasure
        erasure.mark_present(present_ids)
        erasure.mark_removed(erasure.list_server_ids() - present_ids, self._services.clock())

    async def _run_batches(self, batches: Iterator[None]) -> None:
        """Run each of `batches` as one transaction, so that other writes run in between."""
        while await self._services.writer.run_transaction(lambda: next(batches, False) is None):
            pass

    def _erase_departed(self) -> Iterator[None]:
        # As a generator, this starts on the writer, and so uses the writer's repositories.
        yield from self._repositories.erasure.erase_departed(self._services.clock())

    def _erase_user(self, user_id: int) -> Iterator[None]:
        erasure = self._repositories.erasure
        yield from erasure.erase_direct_messages(user_id)
        while climb_id := erasure.find_climb_id(user_id):
            yield from erasure.anonymize_climb(user_id, climb_id)
            self._close_unattended_round(climb_id)
            yield
        erasure.delete_owned_rows(user_id)

    def _close_unattended_round(self, climb_id: int) -> None:
        """Close the `auto` round of `climb_id` if it waited only for the erased user."""
        climbs = self._repositories.climbs
        record = climbs.get_by_id(climb_id)
        if record and record.revision < MAX_STEPS_PER_CLIMB and is_waiting_for_no_player(record.climb):
            step = engine.apply_action(record.climb, NextRound(), self._services.dice)
            climbs.append_step(record, step, self._services.clock())
