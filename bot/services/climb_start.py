"""Starts climbs. A start that needs an answer from the caller is stored as a draft and resumed."""

from typing import NamedTuple

from bot.parsing.fields import parse_pitch
from bot.services.action_requests import NoClimberError, build_join, find_join_error
from bot.services.base import Service, transaction
from bot.services.climb_config import ConfigRequest, build_climb_config, validate_options_apply
from bot.services.drafts import ClimbConfig
from bot.services.permissions import Caller
from bot.services.references import ClimbReference
from bot.services.routes import get_preset_route
from bot.storage.climbs import ClimbRecord
from rules import engine
from rules.actions import End
from rules.base import replace
from rules.engine.queries import is_complete
from rules.errors import UserError

# After this long without a step, anyone may replace a climb.
IDLE_TIMEOUT_SECONDS = 14 * 24 * 60 * 60


class StartRequest(NamedTuple):
    config: ConfigRequest
    gm_id: int | None = None  # by default the caller
    joins: bool = True
    auto: bool = False


class SurfaceRequired(NamedTuple):
    draft_id: int
    config: ClimbConfig
    offers_presets: bool


class ConfirmationRequired(NamedTuple):
    draft_id: int
    running: ClimbRecord  # the climb that would be ended


class ClimbStarted(NamedTuple):
    record: ClimbRecord
    replaced: ClimbRecord | None
    join_error: UserError | None  # why the caller's climber did not join


StartResult = SurfaceRequired | ConfirmationRequired | ClimbStarted


class ClimbStartService(Service):
    @transaction
    def start_climb(self, caller: Caller, request: StartRequest) -> StartResult:
        settings, wall = self._services.settings.get_settings(caller.scope_id), request.config.wall
        config, saved_route = build_climb_config(self._services.routes, caller, request.config, settings)
        validate_options_apply(request.config, config)
        config = replace(config, gm=request.gm_id or caller.user_id, joins=request.joins, auto=request.auto)
        if saved_route:
            saved_route.require_readable("start")
        if saved_route or wall.surface or wall.dc is not None or wall.direction == "rappel":
            return self._start_or_confirm(caller, config)
        self._find_replaceable_climb(caller)  # fail before asking for the surface
        return SurfaceRequired(self._save_draft(caller, config), config, not request.config.specifies_route)

    @transaction
    def resume_with_surface(self, caller: Caller, draft_id: int, surface: str) -> StartResult:
        config = self._load_draft(caller, draft_id)
        pitch = parse_pitch({"surface": surface}, config.route.pitches[0])
        return self._start_or_confirm(caller, replace(config, route=config.route.replace_pitch(1, pitch)))

    @transaction
    def resume_with_preset(self, caller: Caller, draft_id: int, route_name: str) -> StartResult:
        config = self._load_draft(caller, draft_id)
        return self._start_or_confirm(caller, replace(config, route=get_preset_route(route_name).route))

    @transaction
    def resume_start(self, caller: Caller, draft_id: int, replaced_id: int | None = None) -> StartResult:
        """Start the draft `draft_id`. `replaced_id` is the climb that `caller` has agreed to end."""
        config = self._load_draft(caller, draft_id)
        if replaced_id is not None:
            self._services.climbs.get_latest(caller, ClimbReference(replaced_id))  # rejects another climb's id
        return self._start_or_confirm(caller, config, replaced_id)

    def _start_or_confirm(self, caller: Caller, config: ClimbConfig, replaced_id: int | None = None) -> StartResult:
        running = self._find_replaceable_climb(caller)
        if running and running.id != replaced_id:
            return ConfirmationRequired(self._save_draft(caller, config), running)
        self._services.routes.require_can_start(caller, config.route)
        climbs, dice, now = self._repositories.climbs, self._services.dice, self._services.clock()
        typed_dice = self._services.settings.get_settings(caller.scope_id).typed_dice
        step = engine.start_climb(
            config.route, config.rules, config.options, gm=config.gm, auto=config.auto, allows_typed_dice=typed_dice
        )
        active = self._services.climbers.find_active(caller) if config.joins else None
        join_error = find_join_error(active.profile, step.climb) if active else None
        if active and not join_error:
            step = step.append_step(engine.apply_action(step.climb, build_join(caller, step.climb, active), dice))
        if running:
            running = climbs.append_step(running, engine.apply_action(running.climb, End(), dice), now)
        # A route that was edited since the draft was saved stays private.
        if config.route_id and self._services.routes.is_unchanged(caller, config.route_id, config.route):
            self._repositories.routes.mark_climbed(config.route_id)
        self._repositories.drafts.discard(caller.user_id, caller.scope_id, ClimbConfig)
        record = climbs.create(caller.scope_id, caller.channel_id, step, now)
        return ClimbStarted(record, running, NoClimberError(record) if config.joins and not active else join_error)

    def _find_replaceable_climb(self, caller: Caller) -> ClimbRecord | None:
        """Return the running climb, if any. Raise `UserError` if `caller` may not end it."""
        if not (record := self._services.climbs.find_running(caller)):
            return None
        is_idle = self._services.clock() - record.updated_at >= IDLE_TIMEOUT_SECONDS
        if caller.can_run(record.climb) or is_complete(record.climb) or is_idle:
            return record
        raise UserError(
            "A climb is under way here. Join it with /climb join, ask its GM to /climb end it, "
            "or start yours in a thread."
        )

    def _save_draft(self, caller: Caller, config: ClimbConfig) -> int:
        return self._repositories.drafts.save(caller.user_id, caller.scope_id, config)

    def _load_draft(self, caller: Caller, draft_id: int) -> ClimbConfig:
        return self._repositories.drafts.load(caller.user_id, caller.scope_id, draft_id, ClimbConfig)
