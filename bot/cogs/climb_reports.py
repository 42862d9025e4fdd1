"""`/climb odds`, `/climb compare` and `/climb log`."""

from functools import partial

from discord import app_commands

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.component_router import component_handler
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.base import PitonCog
from bot.cogs.command_options import (
    Dc,
    Length,
    describe_private,
    describe_wall,
    parse_ruleset_option,
    share_descriptions,
)
from bot.formatting.odds import LAST_PARTY_NOTE
from bot.formatting.routes import format_route_title
from bot.services.climb_config import ConfigRequest, WallOptions
from bot.services.odds import OddsRequest
from bot.views.component_ids import ComponentName
from bot.views.components import build_download
from bot.views.party import build_advice_buttons, build_odds_message
from bot.workers import jobs
from bot.workers.pool import JobKind
from rules.route import Direction

MAX_ID_DIGITS = 17  # fits SQLite's 64-bit integers

describe_climber = share_descriptions(climber="One of yours or a ready-made one, if not the party on the wall")


class ClimbReportsCog(PitonCog):
    @slash_command("odds")
    @describe_wall
    @describe_climber
    @describe_private
    async def show_odds(
        self,
        interaction: Interaction,
        height: Length | None = None,
        dc: Dc | None = None,
        surface: autocomplete.Surface | None = None,
        condition: autocomplete.Wetness | None = None,
        rules: autocomplete.RulesetName | None = None,
        route: autocomplete.RouteName | None = None,
        direction: Direction | None = None,
        drop: Length | None = None,
        climber: autocomplete.SavedOrPresetClimber | None = None,
        piton_every: Length | None = None,
        private: bool = False,
    ) -> None:
        """The exact risk of this climb from here, or of any wall beforehand

        Args:
            rules: The edition, if not the one in play
            piton_every: With a belayer, and a piton this often, such as 10 or 3 m
        """
        wall = WallOptions(height, dc, surface, condition, direction, drop)
        config = ConfigRequest(wall, route, parse_ruleset_option(rules))
        await self._send_report(interaction, OddsRequest(config, climber, piton_every, is_private=private))

    @slash_command("compare")
    @describe_wall
    @describe_climber
    @describe_private
    async def compare_rulesets(
        self,
        interaction: Interaction,
        height: Length | None = None,
        dc: Dc | None = None,
        surface: autocomplete.Surface | None = None,
        condition: autocomplete.Wetness | None = None,
        route: autocomplete.RouteName | None = None,
        direction: Direction | None = None,
        drop: Length | None = None,
        climber: autocomplete.SavedOrPresetClimber | None = None,
        private: bool = False,
    ) -> None:
        """The party's chance on this wall in every edition, each with its best plan"""
        config = ConfigRequest(WallOptions(height, dc, surface, condition, direction, drop), route)
        await self._send_report(interaction, OddsRequest(config, climber, is_private=private, compares_rulesets=True))

    @component_handler(ComponentName.ODDS)
    async def handle_odds_button(self, interaction: Interaction, climb_id: int) -> None:
        await self._send_report(interaction, OddsRequest(is_private=True, climb_id=climb_id))

    async def _send_report(self, interaction: Interaction, request: OddsRequest) -> None:
        scenario = self.services.odds.build_climb_scenario(get_caller(interaction), request)
        arguments, ephemeral = (scenario.climb, responses.can_attach(interaction)), request.is_private
        buttons = []
        if request.compares_rulesets:
            job = partial(jobs.build_comparison_report, *arguments)
            report = await self.run_job(interaction, job, JobKind.EXACT, ephemeral=ephemeral)
        else:
            advised_job, kind = partial(jobs.build_advised_report, *arguments), JobKind.from_climb(scenario.climb)
            report, advice, suggests_plan = await self.run_job(interaction, advised_job, kind, ephemeral=ephemeral)
            if scenario.live_record:
                buttons = build_advice_buttons(scenario.live_record, advice, suggests_plan=suggests_plan)
        text = f"{report.text}\n{LAST_PARTY_NOTE}" if scenario.uses_last_party else report.text
        await responses.send_message(interaction, build_odds_message(text, report.image, buttons), ephemeral=ephemeral)

    @component_handler(ComponentName.APPLY_ADVICE)
    async def handle_advice_button(
        self, interaction: Interaction, climb_id: int, name_crc: int, kind_index: int, piton_every: int
    ) -> None:
        step = self.services.advice.apply_advice(get_caller(interaction), climb_id, name_crc, kind_index, piton_every)
        await self.publish_step(interaction, step)

    @slash_command("log")
    @app_commands.describe(climb="An earlier climb in this channel")
    async def export_log(self, interaction: Interaction, climb: autocomplete.RecentClimb | None = None) -> None:
        """Attach the whole climb as Markdown: every die, override and undo"""
        await self._send_log(interaction, None if climb is None else _parse_climb_id(climb), ephemeral=False)

    @component_handler(ComponentName.LOG)
    async def handle_log_button(self, interaction: Interaction, climb_id: int) -> None:
        await self._send_log(interaction, climb_id, ephemeral=True)

    async def _send_log(self, interaction: Interaction, climb_id: int | None, *, ephemeral: bool) -> None:
        responses.require_can_attach(interaction)
        record, rows = await self.services.climbs.load_log_rows(get_caller(interaction), climb_id)
        job = partial(jobs.build_log_file, record.id, record.climb, rows)
        file_name, content = await self.run_job(interaction, job, JobKind.LIGHT, ephemeral=ephemeral)
        download = build_download(f"The log of **{format_route_title(record.climb.route)}**", file_name, content)
        await responses.send_message(interaction, download, ephemeral=ephemeral)


def _parse_climb_id(text: str) -> int:
    """Return the id in `text`, or else 0, which no climb has."""
    return int(text) if text.isdecimal() and len(text) <= MAX_ID_DIGITS else 0
