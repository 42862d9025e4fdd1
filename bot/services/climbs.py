"""Reads climbs, and applies actions to them."""

import asyncio
from contextlib import suppress

from bot.services.action_requests import (
    ActionRequest,
    NoClimberError,
    RequestContext,
    build_join,
    build_profile_update,
)
from bot.services.base import Service, transaction, write_operation
from bot.services.climbers import find_or_copy_preset
from bot.services.permissions import Caller, authorize_action
from bot.services.references import LATEST_CLIMB, ClimbReference, StaleComponentError
from bot.storage.climbers import ClimberRecord
from bot.storage.climbs import ClimbRecord, StepRecord, StepRow
from rules import engine
from rules.actions import Action
from rules.dice import ScriptedDice
from rules.errors import DiceExhaustedError, UserError
from rules.options import RuleOptions
from rules.rulesets import get_ruleset
from rules.rulesets.base import Ruleset
from rules.state import Climb, Climber

LOG_PAGE_SIZE = 250  # steps that are read without yielding to the event loop


class ClimbService(Service):
    def get_latest(self, caller: Caller, reference: ClimbReference = LATEST_CLIMB) -> ClimbRecord:
        """Return the latest climb in the channel of `caller`.

        Raise `UserError` if there is none or `reference` names another, and `StaleComponentError` if it is stale.
        """
        record = self._repositories.climbs.find_latest(caller.channel_id)
        if not record:
            raise UserError("There is no climb here. Begin one with /climb start.")
        if reference.climb_id not in (None, record.id):
            raise UserError("That control belongs to another climb. /climb status shows this channel's.")
        if reference.is_stale(record):
            raise StaleComponentError(record, reference.round_revision or reference.step_revision or 0)
        return record

    def find_running(self, caller: Caller) -> ClimbRecord | None:
        record = self._repositories.climbs.find_latest(caller.channel_id)
        return record if record and not record.climb.ended else None

    def find_by_id(self, channel_id: int, climb_id: int) -> ClimbRecord | None:
        return self._repositories.climbs.find_by_id(channel_id, climb_id)

    def list_recent(self, caller: Caller, max_count: int) -> list[ClimbRecord]:
        return self._repositories.climbs.list_recent(caller.channel_id, max_count)

    def list_steps(self, record: ClimbRecord, first_revision: int) -> list[StepRecord]:
        return self._repositories.climbs.list_steps(record, first_revision)

    async def load_log_rows(self, caller: Caller, climb_id: int | None) -> tuple[ClimbRecord, list[StepRow]]:
        """Return the climb `climb_id`, by default the latest, and its steps as rows for a worker to decode."""
        record = self.get_latest(caller) if climb_id is None else self.find_by_id(caller.channel_id, climb_id)
        if not record:
            raise UserError("This channel has no such climb. Pick one from the suggestions.")
        rows = []
        for first_revision in range(1, record.revision + 1, LOG_PAGE_SIZE):
            last_revision = min(first_revision + LOG_PAGE_SIZE - 1, record.revision)
            rows += self._repositories.climbs.list_step_rows(record.id, first_revision, last_revision)
            await asyncio.sleep(0)
        return record, rows

    def get_rules(self, caller: Caller, ruleset_key: str | None = None) -> tuple[Ruleset, RuleOptions]:
        """Return the ruleset and options of the running climb, or else of the scope. `ruleset_key` overrides."""
        record = self.find_running(caller)
        source = record.climb if record else self._services.settings.get_settings(caller.scope_id)
        return get_ruleset(ruleset_key or source.rules, source.options), source.options

    def find_own_climber(self, caller: Caller, climb: Climb) -> Climber | None:
        """Return the climber of `caller` on `climb`: of several, the active one, or else the first."""
        own = caller.list_own_climbers(climb)
        if len(own) > 1 and (active := self._services.climbers.find_active(caller)):
            own.sort(key=lambda climber: climber.saved_climber_id != active.id)
        return next(iter(own), None)

    def find_outdated_climb_id(self, caller: Caller, saved: ClimberRecord) -> int | None:
        """Return the id of the running climb, if its copy of `saved` differs and can be updated."""
        record = self.find_running(caller)
        action = build_profile_update(caller, record.climb, saved) if record else None
        return record.id if record and action and engine.is_action_allowed(record.climb, action) else None

    def validate_request(self, caller: Caller, record: ClimbRecord, request: ActionRequest) -> Action:
        """Return the action of `request` without saving it. Raise `UserError` if applying it would."""
        action = request.build_action(RequestContext(self._services, caller, record))
        authorized, _ = authorize_action(caller, record.climb, action)
        with suppress(DiceExhaustedError):  # an action is validated before its first roll
            engine.apply_action(record.climb, authorized, ScriptedDice(()))
        return action

    @transaction
    def apply_action(
        self, caller: Caller, request: Action | ActionRequest, reference: ClimbReference = LATEST_CLIMB
    ) -> ClimbRecord:
        """Authorize and apply `request` as one step, and return the updated climb."""
        record = self.get_latest(caller, reference)
        context = RequestContext(self._services, caller, record)
        action = request if isinstance(request, Action) else request.build_action(context)
        return self._append_action(caller, record, action)

    @transaction
    def undo_step(self, caller: Caller, reference: ClimbReference = LATEST_CLIMB) -> ClimbRecord:
        record = self.get_latest(caller, reference)
        caller.require_can_run(record.climb)
        if restored := self._repositories.climbs.undo_step(record, self._services.clock()):
            return restored
        raise UserError("There is nothing left to undo: this is how the climb began.")

    @transaction
    def join_by_name(self, caller: Caller, name: str | None, reference: ClimbReference = LATEST_CLIMB) -> ClimbRecord:
        """Join with the saved or preset climber `name`, by default the active one, or raise `NoClimberError`."""
        record, climbers = self.get_latest(caller, reference), self._repositories.climbers
        if record.climb.ended:
            raise UserError("This climb has ended. Begin another with /climb start.")
        saved = find_or_copy_preset(climbers, caller, name) if name else self._services.climbers.find_active(caller)
        if not saved:
            raise NoClimberError(record)
        return self._append_join(caller, record, saved)

    @transaction
    def join_by_id(self, caller: Caller, climber_id: int, reference: ClimbReference) -> ClimbRecord:
        record = self.get_latest(caller, reference)
        return self._append_join(caller, record, self._services.climbers.get_by_id(caller, climber_id))

    @transaction
    def keep_losses(self, caller: Caller, climb_id: int) -> list[ClimberRecord]:
        """Add the losses of the ended climb `climb_id` to the saved climbers of `caller`, and return those."""
        record, climbers = self.find_by_id(caller.channel_id, climb_id), self._repositories.climbers
        if not record or not record.climb.ended:
            raise UserError("That climb has not ended here, so there is nothing to keep yet.")
        updated = [
            climbers.keep_losses(caller.user_id, saved, record.id, record.climb.calculate_losses(climber))
            for climber in (*record.climb.climbers, *record.climb.departed)
            if (saved := climbers.find_by_id(caller.user_id, climber.saved_climber_id))
        ]
        if not updated:
            raise UserError("None of your saved climbers was on this climb. Only an owner can keep a climber's losses.")
        return updated

    @write_operation  # the repository changes `PRAGMA synchronous`
    def mark_published(self, climb_id: int, revision: int, message_id: int | None, first_revision: int) -> None:
        """Record that the card `message_id` announces the steps from `first_revision` to `revision`."""
        self._repositories.climbs.mark_published(climb_id, revision, message_id, first_revision)

    def _append_join(self, caller: Caller, record: ClimbRecord, saved: ClimberRecord) -> ClimbRecord:
        profile = self._repositories.climbers.get_profile_before(saved, record.id)
        return self._append_action(caller, record, build_join(caller, record.climb, ClimberRecord(saved.id, profile)))

    def _append_action(self, caller: Caller, record: ClimbRecord, action: Action) -> ClimbRecord:
        authorized, events = authorize_action(caller, record.climb, action)
        step = engine.StepResult(record.climb, events).append_step(
            engine.apply_action(record.climb, authorized, self._services.dice)
        )
        return self._repositories.climbs.append_step(record, step, self._services.clock())
