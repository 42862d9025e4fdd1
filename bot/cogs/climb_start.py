"""`/climb start` and `/climb join`, with their prompts."""

import discord

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.component_router import component_handler, get_selected_value
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.base import PitonCog
from bot.cogs.command_options import (
    Dc,
    Length,
    collect_given,
    describe_rule_options,
    describe_wall,
    get_gm_id,
    parse_ruleset_option,
)
from bot.services.action_requests import NoClimberError
from bot.services.climb_config import ConfigRequest, WallOptions
from bot.services.climb_start import ClimbStarted, ConfirmationRequired, StartRequest, StartResult, SurfaceRequired
from bot.services.references import ClimbReference
from bot.views.component_ids import ComponentName
from bot.views.components import build_message
from bot.views.start_prompts import build_replacement_prompt, build_surface_prompt
from rules.errors import UserError
from rules.options import CaughtFalls, CheckFrequency, ExhaustionTable, FallStyle
from rules.route import Direction


class ClimbStartCog(PitonCog):
    @slash_command("start")
    @describe_wall
    @describe_rule_options
    async def start_climb(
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
        join: bool = True,
        gm: discord.User | None = None,
        auto: bool = False,
        exhaustion: ExhaustionTable | None = None,
        falls: FallStyle | None = None,
        caught_falls: CaughtFalls | None = None,
        checks: CheckFrequency | None = None,
    ) -> None:
        """Put up a wall in this channel

        Args:
            rules: The edition, if not the server's
            join: False keeps your own climber off the wall
            gm: Who runs the climb, if not you
            auto: Close each round once every player has acted, and mention whose turn it is
        """
        wall = WallOptions(height, dc, surface, condition, direction, drop)
        rule_options = collect_given(exhaustion=exhaustion, falls=falls, caught_falls=caught_falls, checks=checks)
        config = ConfigRequest(wall, route, parse_ruleset_option(rules), rule_options)
        request = StartRequest(config, get_gm_id(gm) if gm else None, joins=join, auto=auto)
        result = await self.services.climb_start.start_climb(get_caller(interaction), request)
        await self.send_start_result(interaction, result)

    @component_handler(ComponentName.SURFACE_SELECT)
    async def handle_surface_select(self, interaction: Interaction, draft_id: int) -> None:
        surface = get_selected_value(interaction)
        result = await self.services.climb_start.resume_with_surface(get_caller(interaction), draft_id, surface)
        await self.send_start_result(interaction, result)

    @component_handler(ComponentName.PRESET_ROUTE_SELECT)
    async def handle_preset_route_select(self, interaction: Interaction, draft_id: int) -> None:
        route_name = get_selected_value(interaction)
        result = await self.services.climb_start.resume_with_preset(get_caller(interaction), draft_id, route_name)
        await self.send_start_result(interaction, result)

    @component_handler(ComponentName.REPLACE_CLIMB)
    async def handle_replace_button(self, interaction: Interaction, draft_id: int, climb_id: int) -> None:
        result = await self.services.climb_start.resume_start(get_caller(interaction), draft_id, climb_id)
        await self.send_start_result(interaction, result)

    async def send_start_result(self, interaction: Interaction, result: StartResult) -> None:
        match result:
            case SurfaceRequired():
                await responses.send_message(interaction, build_surface_prompt(result), ephemeral=True)
            case ConfirmationRequired() if interaction.message:  # the new draft invalidates the clicked prompt
                await responses.edit_message(interaction, build_replacement_prompt(result))
            case ConfirmationRequired():
                await responses.send_message(interaction, build_replacement_prompt(result), ephemeral=True)
            case ClimbStarted():
                await self._publish_start(interaction, result)

    async def _publish_start(self, interaction: Interaction, started: ClimbStarted) -> None:
        await responses.try_edit_source(interaction, build_message("-# The climb has started."))
        if started.replaced:
            await self.bot.card_publisher.publish_replacement(interaction, started.replaced, started.record)
            return
        await self.publish_card(interaction, started.record)
        if isinstance(started.join_error, NoClimberError):
            await self.send_climber_picker(interaction, started.record)
        elif started.join_error:
            raise started.join_error

    @slash_command("join")
    async def join_climb(
        self, interaction: Interaction, climber: autocomplete.SavedOrPresetClimber | None = None
    ) -> None:
        """Get on the wall, even mid-climb

        Args:
            climber: One of yours or a ready-made one, if not your active climber
        """
        await self.publish_step(interaction, self.services.climbs.join_by_name(get_caller(interaction), climber))

    @component_handler(ComponentName.JOIN)
    async def handle_join_button(self, interaction: Interaction, climb_id: int) -> None:
        step = self.services.climbs.join_by_name(get_caller(interaction), None, ClimbReference(climb_id))
        await self.publish_step(interaction, step)

    @component_handler(ComponentName.SAME_PARTY)
    async def handle_same_party_button(self, interaction: Interaction, climb_id: int) -> None:
        record, join_errors = await self.services.party.join_last_party(get_caller(interaction), climb_id)
        await self.publish_card(interaction, record)
        if join_errors:
            raise UserError(" ".join(dict.fromkeys(map(str, join_errors))))

    @component_handler(ComponentName.PRESET_CLIMBER_SELECT)
    async def handle_preset_climber_select(self, interaction: Interaction, climb_id: int) -> None:
        """Save the selected preset, and join the climb `climb_id` with it unless that is 0."""
        caller, name = get_caller(interaction), get_selected_value(interaction)
        if climb_id:
            record = await self.services.climbs.join_by_name(caller, name, ClimbReference(climb_id))
            await responses.try_edit_source(interaction, build_message("-# You have joined the climb."))
            await self.publish_card(interaction, record)
        else:
            saved = await self.services.climbers.copy_preset(caller, name)
            await responses.edit_message(interaction, self.build_panel(interaction, saved))
