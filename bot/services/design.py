"""Builds the scenario for which a worker designs walls, and the draft from which a designed wall starts."""

from bot.services.base import Service, transaction
from bot.services.climb_config import ConfigRequest, WallOptions, build_climb_config
from bot.services.drafts import ClimbConfig
from bot.services.permissions import Caller
from rules.base import replace
from rules.errors import UserError
from rules.odds.scenarios import build_scenario
from rules.route import Route
from rules.scene import PartyMember, Scene
from rules.state import Climb


class DesignService(Service):
    def build_party_scenario(self, caller: Caller, ruleset_key: str | None) -> Climb:
        """Return a climb of the running or remembered party, under the rules with which a new climb would start."""
        running = self._services.climbs.find_running(caller)
        climbers = (running and running.climb.climbers) or self._services.party.find_last_party(caller)
        party = tuple(PartyMember(climber.profile) for climber in climbers if not climber.dead)
        if not party:
            raise UserError(
                "There is no party to design for. Start a climb and have everyone join. "
                "Afterwards the party is remembered for that climb's GM."
            )
        config = self._build_config(caller, ruleset_key)
        return build_scenario(Scene(config.route, config.rules, config.options, party))

    @transaction
    def save_start_draft(self, caller: Caller, route: Route, ruleset_key: str) -> int:
        """Return the id of a draft for `ClimbStartService.resume_start`, with `caller` as a GM who does not join."""
        config = replace(self._build_config(caller, ruleset_key), route=route, joins=False)
        return self._repositories.drafts.save(caller.user_id, caller.scope_id, config)

    def _build_config(self, caller: Caller, ruleset_key: str | None) -> ClimbConfig:
        request = ConfigRequest(WallOptions(), ruleset_key=ruleset_key)
        settings = self._services.settings.get_settings(caller.scope_id)
        config, _ = build_climb_config(self._services.routes, caller, request, settings)
        return config
