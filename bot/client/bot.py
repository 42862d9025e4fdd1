"""The Discord client: startup, command sync, dispatch and shutdown."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Sequence

import discord
import msgspec
from discord import InteractionType, app_commands
from discord.ext import commands

from bot.client import responses
from bot.client.card_publisher import CardPublisher
from bot.client.component_router import ComponentRouter
from bot.client.error_handling import handle_error
from bot.client.http_trace import build_http_trace
from bot.presets import load_preset_climbers, load_preset_routes
from bot.rendering.wall import warm_caches
from bot.services.container import Services
from bot.services.permissions import Caller
from bot.workers.pool import WorkerPool
from rules.errors import UserError
from rules.notation.command_parser import parse_command

log = logging.getLogger(__name__)

SHUTDOWN_TIMEOUT_SECONDS = 20
# Interactions need none of these. View Channel lets the bot edit old cards. The rest allow uploads: Discord implicitly
# denies Attach Files wherever the bot cannot send messages.
INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)

CogFactory = Callable[["PitonBot"], commands.Cog]


class PitonCommandTree(app_commands.CommandTree["PitonBot"]):
    async def interaction_check(self, interaction: "Interaction") -> bool:
        return await self.client.accept_interaction(interaction)

    async def on_error(self, interaction: "Interaction", error: app_commands.AppCommandError) -> None:
        await handle_error(interaction, error)


class PitonBot(commands.AutoShardedBot):
    def __init__(self, services: Services, cog_factories: Sequence[CogFactory], shard_count: int | None) -> None:
        logging.getLogger("discord.state").addFilter(_is_not_intent_warning)
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=PitonCommandTree,
            shard_count=shard_count,
            # An interaction's payload is sufficient. The guilds intent would cache every channel and role.
            intents=discord.Intents.none(),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_installs=app_commands.AppInstallationType(guild=True),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True),
            max_messages=None,
            http_trace=build_http_trace(),
            guild_ready_timeout=0.1,  # no GUILD_CREATE follows READY
        )
        self.services = services
        self.card_publisher = CardPublisher(services.climbs)
        self.component_router = ComponentRouter()
        self.workers = WorkerPool()
        self.command_ids: dict[str, int] = {}  # by top-level name; empty if Discord refused the sync or the fetch
        self._cog_factories = cog_factories
        self._pending_tasks: set[asyncio.Task[object]] = set()
        self._is_stopping = False

    async def setup_hook(self) -> None:
        if not self.cogs:  # a repeated login runs this hook again
            for cog_factory in self._cog_factories:
                cog = cog_factory(self)
                await self.add_cog(cog)
                self.component_router.register_cog(cog)
        await self._sync_commands_if_changed()
        invite_url = discord.utils.oauth_url(self.application_id or 0, permissions=INVITE_PERMISSIONS)
        log.info("Invite Piton with %s", invite_url)

    async def _sync_commands_if_changed(self) -> None:
        payload = msgspec.json.encode([command.to_dict(self.tree) for command in self.tree.get_commands()])
        application_id, digest = self.application_id or 0, hashlib.sha256(payload).hexdigest()
        if self.services.settings.find_synced_digest(application_id) == digest:
            try:
                self._record_command_ids(await self.tree.fetch_commands())
            except discord.HTTPException as error:
                log.warning("Could not fetch the slash commands: %s", error)
                return
            # The names differ after a sync by another program.
            if self.command_ids.keys() == {command.name for command in self.tree.get_commands()}:
                return
        try:
            self._record_command_ids(await self.tree.sync())
        except discord.HTTPException as error:
            log.error("Discord refused the slash commands, so it keeps those it already has: %s", error)
            return
        await self.services.settings.save_synced_digest(application_id, digest)
        log.info("Synced the slash commands")

    def _record_command_ids(self, registered: Sequence[app_commands.AppCommand]) -> None:
        self.command_ids = {command.name: command.id for command in registered}

    async def on_ready(self) -> None:
        log.info("Ready as %s, in %d servers on %s shards", self.user, len(self.guilds), self.shard_count)
        await asyncio.to_thread(_warm_all_caches)

    async def on_interaction(self, interaction: "Interaction") -> None:
        is_routed = interaction.type in (InteractionType.component, InteractionType.modal_submit)
        if is_routed and await self.accept_interaction(interaction):
            try:
                await self.component_router.dispatch_interaction(interaction)
            except Exception as error:
                await handle_error(interaction, error)

    async def accept_interaction(self, interaction: "Interaction") -> bool:
        """Track the task of `interaction` and start its deadline. During shutdown, reject it and return False."""
        if self._is_stopping and interaction.type is not InteractionType.autocomplete:
            await handle_error(interaction, UserError("Piton is restarting. Try again in a moment."))
        elif task := asyncio.current_task():
            self._pending_tasks.add(task)
            task.add_done_callback(self._pending_tasks.discard)
            if interaction.type is not InteractionType.autocomplete:  # which cannot be deferred
                deadline_task = asyncio.create_task(responses.defer_at_deadline(interaction))
                task.add_done_callback(lambda _: deadline_task.cancel())
        return not self._is_stopping

    async def drain_interactions(self) -> None:
        """Reject new interactions, wait for the pending ones, and cancel those that exceed the shutdown timeout."""
        self._is_stopping = True
        log.info("Stopping, with %d pending interactions", len(self._pending_tasks))
        if self._pending_tasks:
            await asyncio.wait(self._pending_tasks, timeout=SHUTDOWN_TIMEOUT_SECONDS)
        for task in self._pending_tasks:
            task.cancel()


def _is_not_intent_warning(record: logging.LogRecord) -> bool:
    return not str(record.msg).startswith("Guilds intent seems to be disabled")


def _warm_all_caches() -> None:
    """Run the one-time initialization that would otherwise delay the first interactions."""
    warm_caches()
    parse_command("1d6")
    load_preset_climbers()
    load_preset_routes()


Interaction = discord.Interaction[PitonBot]


def get_caller(interaction: Interaction) -> Caller:
    user, guild_id, channel_id = interaction.user, interaction.guild_id, interaction.channel_id or 0
    if guild_id is None:
        return Caller(user.id, -user.id, channel_id, is_server_gm=True, can_manage_server=True)
    assert isinstance(user, discord.Member)
    gm_role_id = interaction.client.services.settings.get_settings(guild_id).gm_role
    # `Member.roles` and `get_role` find nothing, since no role is cached; only `_roles` has the payload's ids.
    # The @everyone role has the guild's id, and is never listed.
    has_gm_role = gm_role_id in (guild_id, *user._roles)
    can_manage_server = interaction.permissions.manage_guild
    return Caller(user.id, guild_id, channel_id, can_manage_server or has_gm_role, can_manage_server)
