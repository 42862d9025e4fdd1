"""The base class of the cogs."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeVar

import discord
from discord.ext import commands

from bot.client import responses
from bot.client.bot import Interaction, PitonBot, get_caller
from bot.client.error_handling import format_error
from bot.parsing.modals import ModalValues
from bot.services.action_requests import ActionRequest, NoClimberError
from bot.services.references import LATEST_CLIMB, ClimbReference, StaleComponentError
from bot.storage.climbers import ClimberRecord
from bot.storage.climbs import ClimbRecord
from bot.views.action_menu import build_action_menu, find_menu_climber, is_action_menu
from bot.views.climbers import build_climber_panel, build_climber_picker
from bot.views.component_ids import ComponentName
from bot.views.components import Message, build_button, build_message, build_row, copy_message
from bot.workers.pool import JobKind
from rules.actions import Action
from rules.errors import UserError
from rules.rulesets.base import Ruleset

T = TypeVar("T")


class PitonCog(commands.Cog):
    def __init__(self, bot: PitonBot) -> None:
        self.bot, self.services = bot, bot.services

    async def apply_action(
        self, interaction: Interaction, request: Action | ActionRequest, reference: ClimbReference = LATEST_CLIMB
    ) -> None:
        """Apply `request` to the climb of `reference`, and publish the result."""
        await self.publish_step(
            interaction, self.services.climbs.apply_action(get_caller(interaction), request, reference)
        )

    async def publish_step(self, interaction: Interaction, step: Awaitable[ClimbRecord]) -> None:
        """Publish the climb that `step` returns, or respond to a stale component or a caller with no climber."""
        responses.set_expected_visibility(interaction, ephemeral=False)
        try:
            record = await step
        except StaleComponentError as error:
            await self.publish_card(interaction, error.record, stale_revision=error.seen_revision)
        except NoClimberError as error:
            await self.send_climber_picker(interaction, error.record)
        else:
            await self.publish_card(interaction, record)

    async def publish_card(
        self, interaction: Interaction, record: ClimbRecord, *, stale_revision: int | None = None
    ) -> None:
        """Show `record` in the channel, and in the More menu if `interaction` came from one."""
        await self.refresh_action_menu(interaction, record)
        await self.bot.card_publisher.publish_card(interaction, record, stale_revision=stale_revision)

    async def refresh_action_menu(self, interaction: Interaction, record: ClimbRecord) -> None:
        """Rebuild the More menu that `interaction` came from, if any, with the actions and revision of `record`."""
        clicked = interaction.message
        custom_ids = copy_message(clicked).custom_ids if clicked and clicked.flags.ephemeral else []
        if is_action_menu(custom_ids):
            caller = get_caller(interaction)
            climber = find_menu_climber(record, custom_ids) or self.services.climbs.find_own_climber(
                caller, record.climb
            )
            await responses.try_edit_source(interaction, build_action_menu(record, caller, climber))

    async def send_climber_picker(self, interaction: Interaction, record: ClimbRecord) -> None:
        await responses.send_message(interaction, build_climber_picker(record.climb.ruleset, record.id), ephemeral=True)

    def get_ruleset(self, interaction: Interaction) -> Ruleset:
        """Return the ruleset in effect in the channel of `interaction`."""
        ruleset, _ = self.services.climbs.get_rules(get_caller(interaction))
        return ruleset

    def build_panel(self, interaction: Interaction, saved: ClimberRecord, preface: str = "") -> Message:
        """Build the panel of `saved`, with an update button if its copy on the running climb differs."""
        outdated_climb_id = self.services.climbs.find_outdated_climb_id(get_caller(interaction), saved)
        return build_climber_panel(saved, self.get_ruleset(interaction), preface, outdated_climb_id)

    async def run_job(self, interaction: Interaction, job: Callable[[], T], kind: JobKind, *, ephemeral: bool) -> T:
        """Return the result of `job` from a worker process for `kind`."""
        result = self.bot.workers.run_job(interaction.user.id, job, kind)
        return await responses.await_with_defer(interaction, result, ephemeral=ephemeral)

    async def parse_attachment(
        self, interaction: Interaction, attachment: discord.Attachment, parse: Callable[[bytes], T]
    ) -> T:
        """Download `attachment`, and run `parse` on it in a worker process."""
        content = await responses.await_with_defer(interaction, responses.read_attachment(attachment), ephemeral=True)
        return await self.run_job(interaction, partial(parse, content), JobKind.LIGHT, ephemeral=True)

    async def reject_modal(
        self,
        interaction: Interaction,
        error: UserError,
        values: ModalValues,
        reopen_name: ComponentName,
        *arguments: int,
    ) -> None:
        """Send `error` with the button `reopen_name`, whose last argument is the id of a draft that holds `values`."""
        draft_id = await self.services.drafts.save_modal_values(get_caller(interaction), values)
        row = build_row(build_button("Back to the form", reopen_name, *arguments, draft_id))
        await responses.send_message(interaction, build_message(format_error(error), row), ephemeral=True)
