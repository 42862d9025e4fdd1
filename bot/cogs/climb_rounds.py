"""The `/climb` commands and buttons that advance, undo and end a climb, and the timeout of `auto` rounds."""

import logging
import sqlite3

from discord import app_commands
from discord.ext import commands, tasks

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.channel_publisher import publish_to_channel
from bot.client.component_router import component_handler
from bot.client.error_handling import slash_command
from bot.cogs.base import PitonCog
from bot.cogs.command_options import RoundCount
from bot.formatting.profiles import format_losses
from bot.formatting.text import format_count
from bot.services.action_requests import RollRequest
from bot.services.references import ClimbReference
from bot.views.component_ids import ComponentName
from bot.views.components import build_message
from rules.actions import End, NextRound

log = logging.getLogger(__name__)

OVERDUE_POLL_MINUTES = 15


class ClimbRoundsCog(PitonCog):
    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self.close_overdue_rounds.is_running():
            self.close_overdue_rounds.start()

    async def cog_unload(self) -> None:
        self.close_overdue_rounds.cancel()

    @tasks.loop(minutes=OVERDUE_POLL_MINUTES)
    async def close_overdue_rounds(self) -> None:
        """Close each `auto` round that has had no step for its climb's `auto_hours`, and post its card."""
        # An uncaught exception would end the loop, and one climb must not block the others.
        try:
            climb_ids = self.services.runs.list_overdue_climb_ids()
        except sqlite3.Error as error:
            log.error("Could not list the overdue rounds: %s", error)
            return
        for climb_id in climb_ids:
            try:
                if record := await self.services.runs.close_overdue_round(climb_id):
                    timeout = format_count(record.climb.auto_hours, "hour")
                    await publish_to_channel(self.bot, record, f"-# After {timeout}, Piton has rolled for the silent.")
            except Exception:
                log.exception("Could not close the overdue round of climb %d", climb_id)

    @slash_command("next")
    @app_commands.describe(rounds="Run up to 20, stopping at the first fall or discovery")
    async def close_round(self, interaction: Interaction, rounds: RoundCount = 1) -> None:
        """GM: close the round, rolling for whoever has not"""
        await self.apply_action(interaction, NextRound(rounds))

    @component_handler(ComponentName.NEXT_ROUND)
    async def handle_next_button(self, interaction: Interaction, climb_id: int, revision: int, rounds: int) -> None:
        await self.apply_action(interaction, NextRound(rounds), ClimbReference(climb_id, round_revision=revision))

    @component_handler(ComponentName.ROLL)
    async def handle_roll_button(self, interaction: Interaction, climb_id: int, round_number: int) -> None:
        await self.apply_action(interaction, RollRequest(), ClimbReference(climb_id, round_number=round_number))

    @slash_command("end")
    async def end_climb(self, interaction: Interaction) -> None:
        """GM: end the climb and post its summary"""
        await self.apply_action(interaction, End())

    @component_handler(ComponentName.END)
    async def handle_end_button(self, interaction: Interaction, climb_id: int, revision: int) -> None:
        await self.apply_action(interaction, End(), ClimbReference(climb_id, round_revision=revision))

    @slash_command("undo")
    async def undo_step(self, interaction: Interaction) -> None:
        """GM: take back the last step, whatever it was"""
        await self.publish_step(interaction, self.services.climbs.undo_step(get_caller(interaction)))

    @component_handler(ComponentName.UNDO)
    async def handle_undo_button(self, interaction: Interaction, climb_id: int, revision: int) -> None:
        reference = ClimbReference(climb_id, step_revision=revision)
        await self.publish_step(interaction, self.services.climbs.undo_step(get_caller(interaction), reference))

    @slash_command("status")
    async def show_status(self, interaction: Interaction) -> None:
        """Post the card again, with anything that the channel missed"""
        await self.publish_card(interaction, self.services.climbs.get_latest(get_caller(interaction)))

    @component_handler(ComponentName.KEEP_LOSSES)
    async def handle_keep_button(self, interaction: Interaction, climb_id: int) -> None:
        updated = await self.services.climbs.keep_losses(get_caller(interaction), climb_id)
        lines = ("Kept.", *(format_losses(saved.profile) for saved in updated), "-# `/climber rest` restores it all.")
        await responses.send_message(interaction, build_message("\n".join(lines)), ephemeral=True)
