"""`/forget`, and the erasure of guilds that have removed the bot."""

import logging
import sqlite3

import discord
from discord.ext import commands, tasks

from bot.client import responses
from bot.client.bot import Interaction, PitonBot, get_caller
from bot.client.component_router import component_handler
from bot.client.error_handling import slash_command
from bot.cogs.base import PitonCog
from bot.formatting.help import FORGET_CONFIRMATION
from bot.views.component_ids import ComponentName
from bot.views.components import build_confirmation, build_message

log = logging.getLogger(__name__)

ERASED_MESSAGE = "Done. Piton holds nothing on you."
COMPACTION_PENDING_MESSAGE = (
    "Your data is deleted. The database is busy, so Piton will wipe the last traces from its files as soon as it can."
)


class PrivacyCog(PitonCog):
    def __init__(self, bot: PitonBot) -> None:
        super().__init__(bot)
        self._seen_guild_ids: set[int] = set()  # in the last listing, or in an interaction since

    async def cog_load(self) -> None:
        """Reject another application's token before the command sync: its guild list would mark every guild removed."""
        await self.services.settings.claim_database(self.bot.application_id or 0)

    async def cog_unload(self) -> None:
        self.erase_removed_guilds.cancel()
        self.retry_compaction.cancel()

    @slash_command("forget")
    async def forget_user(self, interaction: Interaction) -> None:
        """Delete all that Piton holds on you, in every server"""
        confirmation = build_confirmation(FORGET_CONFIRMATION, "Delete my data", ComponentName.FORGET)
        await responses.send_message(interaction, confirmation, ephemeral=True)

    @component_handler(ComponentName.FORGET)
    async def handle_forget_button(self, interaction: Interaction) -> None:
        await responses.try_defer(interaction)
        await self.services.privacy.erase_user(get_caller(interaction))
        text = ERASED_MESSAGE if await self._compact_or_schedule() else COMPACTION_PENDING_MESSAGE
        await responses.edit_message(interaction, build_message(text))

    @commands.Cog.listener()
    async def on_ready(self) -> None:
        if not self.erase_removed_guilds.is_running():
            self.erase_removed_guilds.start()

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        """Record the guild of `interaction` if the last listing omitted it: the bot may be removed before the next."""
        guild_id = interaction.guild_id
        if guild_id is None or guild_id in self._seen_guild_ids:
            return
        self._seen_guild_ids.add(guild_id)
        try:
            await self.services.privacy.cancel_guild_erasure(guild_id)
            # A guild that installed only the commands is never listed, so recording it would schedule its erasure.
            if guild_id in await self._fetch_guild_ids(limit=1, after_id=guild_id - 1):
                await self.services.privacy.mark_guild_present(guild_id)
        except (sqlite3.Error, *responses.REQUEST_ERRORS) as error:
            self._seen_guild_ids.discard(guild_id)
            log.warning("Could not record a new server, and will try again: %r", error)

    @tasks.loop(hours=6)
    async def erase_removed_guilds(self) -> None:
        """List the bot's guilds, then record removals and erase expired ones. If any page fails, do neither."""
        try:
            self._seen_guild_ids = await self._fetch_guild_ids()
            await self.services.privacy.erase_removed_guilds(frozenset(self._seen_guild_ids))
        except responses.REQUEST_ERRORS as error:
            log.warning("Could not list the bot's servers, and will try again: %r", error)
        except sqlite3.Error as error:
            self._seen_guild_ids.clear()
            log.error("Could not erase departed servers, and will try again: %s", error)
        await self._compact_or_schedule()  # also completes one that was pending at the last shutdown

    @tasks.loop(minutes=1)
    async def retry_compaction(self) -> None:
        if await self._try_compact():
            self.retry_compaction.stop()

    async def _fetch_guild_ids(self, limit: int | None = None, after_id: int = 0) -> set[int]:
        guilds = self.bot.fetch_guilds(limit=limit, after=discord.Object(after_id), with_counts=False)
        return {guild.id async for guild in guilds}

    async def _compact_or_schedule(self) -> bool:
        """Compact the database if an erasure requires it. If that fails, start retrying it and return False."""
        is_compacted = await self._try_compact()
        if not is_compacted and not self.retry_compaction.is_running():
            log.info("Erased data stays in the database's files until they can be compacted; retrying every minute")
            self.retry_compaction.start()
        return is_compacted

    async def _try_compact(self) -> bool:
        try:
            return await self.services.privacy.compact_database()
        except sqlite3.Error as error:
            log.error("Could not compact the database, and will try again: %s", error)
            return False
