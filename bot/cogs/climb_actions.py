"""The `/climb` commands and components through which a player's climber acts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from discord import app_commands

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.component_router import component_handler, get_selected_value
from bot.client.error_handling import Command, slash_command
from bot.cogs.autocomplete import ControlledClimber, PartyClimber
from bot.cogs.base import PitonCog
from bot.cogs.command_options import Length, share_descriptions
from bot.formatting.actions import ACTION_VARIANTS, ActionVariant, SlashCommand
from bot.parsing.dice_options import parse_face
from bot.parsing.fields import parse_number
from bot.services.action_requests import (
    ActionRequest,
    ClimberRequest,
    ConsentAnswerRequest,
    DropRopeRequest,
    MenuRequest,
    RetryRequest,
    ToggleRequest,
)
from bot.services.effect_requests import EffectMenuRequest
from bot.services.prompt_requests import NamedRollRequest
from bot.services.references import ClimbReference
from bot.views.action_menu import build_action_menu
from bot.views.component_ids import ComponentName
from rules import actions
from rules.errors import UserError

describe_climber = share_descriptions(climber="Which of your climbers; the GM may name anyone")


class ClimbActionsCog(PitonCog):
    async def cog_load(self) -> None:
        """Add the commands that the action registry declares."""
        assert self.app_command
        for variant in ACTION_VARIANTS:
            if variant.command:
                self.app_command.add_command(self._build_command(variant, variant.command))

    def _build_command(self, variant: ActionVariant, command: SlashCommand) -> Command:
        @describe_climber
        async def act(interaction: Interaction, climber: ControlledClimber | None = None) -> None:
            request = (
                ToggleRequest(command.toggle, climber) if command.toggle else ClimberRequest(variant.build, climber)
            )
            await self.apply_action(interaction, request)

        @describe_climber
        @app_commands.describe(other=command.target_description)
        async def act_on_target(
            interaction: Interaction, other: PartyClimber, climber: ControlledClimber | None = None
        ) -> None:
            await self.apply_action(interaction, ClimberRequest(variant.build, climber, other))

        return slash_command(command.name, command.description)(act_on_target if variant.has_target else act)

    @slash_command("roll")
    @describe_climber
    @app_commands.describe(die="The die that you rolled, if the GM allows physical dice")
    async def take_turn(
        self, interaction: Interaction, climber: ControlledClimber | None = None, die: str | None = None
    ) -> None:
        """Take your turn this round"""
        await self.apply_action(interaction, NamedRollRequest(climber, None if die is None else parse_face(die)))

    @slash_command("piton")
    @describe_climber
    @app_commands.describe(piton_every="A standing order: drive one every so many feet (or 3 m). 0 cancels it")
    async def drive_piton(
        self, interaction: Interaction, piton_every: Length | None = None, climber: ControlledClimber | None = None
    ) -> None:
        """Drive a piton where you are, or every so many feet"""
        feet = None if piton_every is None else parse_number("piton_every", piton_every)
        build = actions.DrivePiton if feet is None else partial(actions.PitonEvery, feet=feet)
        await self.apply_action(interaction, ClimberRequest(build, climber))

    @slash_command("rope")
    @describe_climber
    @app_commands.describe(other="Whom to tie on to", gap="Feet of rope between neighbours, 5 to 100; usually 20")
    async def tie_rope(
        self,
        interaction: Interaction,
        other: PartyClimber,
        gap: Length | None = None,
        climber: ControlledClimber | None = None,
    ) -> None:
        """Rope up with another climber, or join their team"""
        build = partial(actions.Tie, gap=None if gap is None else parse_number("gap", gap))
        await self.apply_action(interaction, ClimberRequest(build, climber, other))

    @slash_command("untie")
    @describe_climber
    @app_commands.describe(cut="Cut the rope below you instead, and stay tied to those above")
    async def untie_rope(
        self, interaction: Interaction, cut: bool = False, climber: ControlledClimber | None = None
    ) -> None:
        """Leave your rope team"""
        await self.apply_action(interaction, ClimberRequest(partial(actions.Untie, cut=cut), climber))

    @component_handler(ComponentName.RETRY)
    async def handle_retry_button(self, interaction: Interaction, climb_id: int) -> None:
        await self.apply_action(interaction, RetryRequest(), ClimbReference(climb_id))

    @component_handler(ComponentName.DROP_ROPE)
    async def handle_drop_rope_button(self, interaction: Interaction, climb_id: int) -> None:
        await self.apply_action(interaction, DropRopeRequest(), ClimbReference(climb_id))

    @component_handler(ComponentName.ANSWER_CONSENT)
    async def handle_consent_button(
        self, interaction: Interaction, climb_id: int, request_crc: int, agrees: int
    ) -> None:
        await self.apply_action(interaction, ConsentAnswerRequest(request_crc, bool(agrees)), ClimbReference(climb_id))

    @component_handler(ComponentName.MORE)
    async def handle_more_button(self, interaction: Interaction, climb_id: int) -> None:
        caller, climbs = get_caller(interaction), self.services.climbs
        record = climbs.get_latest(caller, ClimbReference(climb_id))
        menu = build_action_menu(record, caller, climbs.find_own_climber(caller, record.climb))
        await responses.send_message(interaction, menu, ephemeral=True)

    @component_handler(ComponentName.CLIMBER_SELECT)
    async def handle_climber_select(self, interaction: Interaction, climb_id: int) -> None:
        caller, reference = get_caller(interaction), ClimbReference(climb_id)
        record = self.services.climbs.get_latest(caller, reference)
        async with self._refresh_menu_on_error(interaction, reference):
            climber = record.climb.get_climber(get_selected_value(interaction))
        await responses.edit_message(interaction, build_action_menu(record, caller, climber))

    @component_handler(ComponentName.ACTION_SELECT)
    async def handle_action_select(
        self, interaction: Interaction, climb_id: int, name_crc: int, select_index: int
    ) -> None:
        request = MenuRequest(name_crc, get_selected_value(interaction), has_target=select_index > 0)
        await self._apply_menu_request(interaction, climb_id, request)

    @component_handler(ComponentName.EFFECT_SELECT)
    async def handle_effect_select(self, interaction: Interaction, climb_id: int, name_crc: int) -> None:
        request = EffectMenuRequest(name_crc, get_selected_value(interaction))
        await self._apply_menu_request(interaction, climb_id, request)

    async def _apply_menu_request(self, interaction: Interaction, climb_id: int, request: ActionRequest) -> None:
        reference = ClimbReference(climb_id)
        async with self._refresh_menu_on_error(interaction, reference):
            record = await self.services.climbs.apply_action(get_caller(interaction), request, reference)
        await self.publish_card(interaction, record)

    @asynccontextmanager
    async def _refresh_menu_on_error(self, interaction: Interaction, reference: ClimbReference) -> AsyncIterator[None]:
        try:
            yield
        except UserError:
            await self.refresh_action_menu(
                interaction, self.services.climbs.get_latest(get_caller(interaction), reference)
            )
            raise
