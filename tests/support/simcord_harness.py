"""Test harness: the real bot on real SQLite, in a simcord guild with a GM and two players.

Every interaction is checked against these invariants: it is acknowledged, it takes at most two HTTP requests besides a
deferral, and its messages are within Discord's limits. Updating the source ephemeral menu may take one more request,
and is required after every selection. Reading `Reply.error_message` also asserts that the database is unchanged.
"""

import logging
from contextlib import asynccontextmanager
from random import Random

import discord
import simcord
from simcord.components import walk_components

from bot.app import create_bot
from bot.formatting.text import count_characters, strip_markdown
from bot.storage.erasure import ErasureRepository
from bot.workers.pool import WorkerPool
from rules.dice import RandomDice, ScriptedDice

# simcord sleeps for this polling interval, in seconds, after every action.
simcord.Env._settle_internal.__kwdefaults__["idle"] = 0.0001

BUTTON, SELECT, TEXT_DISPLAY, GALLERY = 2, 3, 10, 12
DEFERRAL_TYPES, UPDATE_MESSAGE = (5, 6), 7
DRAFT_TABLES = ("drafts", "sqlite_sequence")  # a rejected modal's values are stored as a draft
WORKER_POOL = WorkerPool()  # shared, since starting processes would take longer than most tests


def _create_test_bot(database, shards=1):
    bot = create_bot(database, shards=shards)
    bot.workers = WORKER_POOL
    bot.services.max_steps_per_minute = None  # the simulated clock does not advance
    return bot


def list_components(message, component_type=None):
    raw = [component if isinstance(component, dict) else component.to_dict() for component in message.components]
    return [component for component in walk_components(raw) if component_type in (None, component["type"])]


def get_markdown(message):
    texts = [component["content"] for component in list_components(message, TEXT_DISPLAY)]
    return "\n".join([message.content, *texts]).strip()


def get_text(message):
    """Return the text of `message` without Markdown."""
    return strip_markdown(get_markdown(message))


def get_buttons(message):
    return {component["label"]: component["custom_id"] for component in list_components(message, BUTTON)}


def get_select_menus(message):
    """Return `{custom_id: {label: value}}` for the select menus of `message`."""
    selects = list_components(message, SELECT)
    return {
        component["custom_id"]: {item["label"]: item["value"] for item in component["options"]} for component in selects
    }


def get_alt_text(message):
    """Return the alt text of the images in `message`, or an empty string if it has none."""
    return "".join(item["description"] for gallery in list_components(message, GALLERY) for item in gallery["items"])


class Reply:
    """The bot's response to one interaction. `changed` is whether any table but `DRAFT_TABLES` changed."""

    def __init__(self, result, requests, changed, max_request_count):
        self.result, self.requests, self.changed = result, requests, changed
        self.messages = [message for message in (result.response, *result.followups) if message]
        assert result.acknowledged
        self.updates_source = any((request.json or {}).get("type") == UPDATE_MESSAGE for request in requests)
        # The source ephemeral menu can be updated before the main response.
        has_menu = self.updates_source and len(self.messages) > 1 and self.messages[0].ephemeral
        # Any interaction is deferred after a timeout in real time, which a loaded machine can reach.
        is_deferred = any((request.json or {}).get("type") in DEFERRAL_TYPES for request in requests)
        assert len(requests) <= max_request_count + has_menu + is_deferred, [
            (request.method, request.path) for request in requests
        ]
        for message in self.messages:
            assert (
                sum(count_characters(component["content"]) for component in list_components(message, TEXT_DISPLAY))
                <= 4000
            )
            assert len(list_components(message)) <= 40
        self.updated_menu = self.messages.pop(0) if has_menu else None

    @property
    def message(self):
        return self.messages[-1]

    @property
    def text(self):
        return "\n".join(map(get_text, self.messages))

    @property
    def ephemeral(self):
        return all(message.ephemeral for message in self.messages)

    @property
    def error_message(self):
        assert self.ephemeral and self.text.startswith("⚠️"), self.text
        assert not self.changed
        return self.text

    @property
    def option_labels(self):
        return [label for options in get_select_menus(self.message).values() for label in options]

    @property
    def modal_fields(self):
        """Return the modal's fields by `custom_id`: a text input's value, or a select's `{value: is_selected}`."""
        fields = (label["component"] for label in self.result.modal["components"])
        return {
            field["custom_id"]: {item["value"]: item.get("default", False) for item in field["options"]}
            if field["type"] == SELECT
            else field.get("value")
            for field in fields
        }

    @property
    def mentioned_user_ids(self):
        """Return the user ids in `allowed_mentions`. Assert that it enables neither `parse` nor `roles`."""
        bodies = (request.json.get("data") or request.json for request in self.requests if request.json)
        allowed_mentions = [body["allowed_mentions"] for body in bodies if "components" in body or "content" in body]
        assert allowed_mentions and not any(item["parse"] or item.get("roles") for item in allowed_mentions)
        return {int(user) for item in allowed_mentions for user in item.get("users", ())}

    async def read_attachment(self):
        (attachment,) = self.message.attachments
        return attachment.filename, await attachment.read()


class SimulatedUser:
    def __init__(self, server, actor, channel):
        self.server, self.actor, self.channel, self.id = server, actor, channel, actor.id

    def with_channel(self, channel):
        return SimulatedUser(self.server, self.actor, channel)

    async def _capture_reply(self, action):
        server = self.server
        request_count, tables_before = len(server.requests), server.dump_tables(exclude=DRAFT_TABLES)
        result = await action
        changed = server.dump_tables(exclude=DRAFT_TABLES) != tables_before
        return Reply(result, server.requests[request_count:], changed, server.max_request_count)

    async def __call__(self, command, /, **options):
        text_options = self.server.list_text_options(command)
        for key, value in options.items():
            if isinstance(value, SimulatedUser):
                options[key] = value.actor
            elif key in text_options:
                options[key] = str(value)  # as a client sends a number that is typed into a text option
        channel_arguments = () if isinstance(self.actor, simcord.UserHandle) else (self.channel,)
        return await self._capture_reply(self.actor.slash(*channel_arguments, command, **options))

    async def get_suggestions(self, command, option, query="", **other_options):
        choices = await self.actor.autocomplete(self.channel, command, option, query, **other_options)
        assert len(choices) <= 25 and all(len(choice["name"]) <= 100 for choice in choices)
        return {choice["name"]: choice["value"] for choice in choices}

    async def click_button(self, label, message=None):
        return await self._capture_reply(self.actor.click(message or self.server.get_card(self.channel), label=label))

    async def select_option(self, reply, label):
        """Select the first option whose label starts with `label`, in any select menu of `reply`."""
        for custom_id, options in get_select_menus(reply.message).items():
            for value in (value for name, value in options.items() if name.startswith(label)):
                result = await self._capture_reply(self.actor.select(reply.message, [value], custom_id=custom_id))
                assert result.updates_source, f"Select menu {custom_id} was not reset"
                return result
        raise AssertionError(f"No option {label!r} in {reply.option_labels}")

    async def submit_modal(self, reply, **values):
        return await self._capture_reply(self.actor.submit_modal(reply.result, values))

    async def send_custom_id(self, custom_id, message=None, *, value=None):
        """Click the button `custom_id`, or select its `value`, even if `message` lacks it, as a stale client does."""
        message = message or self.server.get_card(self.channel)
        stored_message = self.server.env.backend.get_message(self.channel.id, message.id)
        payload = {"custom_id": custom_id, "component_type": BUTTON}
        if value is not None:
            payload |= {"component_type": SELECT, "values": [value]}
        return await self._capture_reply(simcord.actors._component_interaction(self.actor, stored_message, payload))


class SimulatedServer:
    max_request_count = 2  # for each interaction, besides a deferral and the update of a source menu

    def __init__(self, env, database, **guild):
        self.env, self.database = env, database
        self.guild = env.create_guild(**guild)
        self.channel = self.guild.create_text_channel("wall")
        self.gm, self.ann, self.bob = map(self.create_member, ("gm", "ann", "bob"))
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.admin = self.create_member("admin", roles=[managers])

    @property
    def bot(self):
        return self.env.bot

    @property
    def requests(self):
        return self.env.http_requests

    def list_text_options(self, command_name):
        (command,) = (item for item in self.bot.tree.walk_commands() if item.qualified_name == command_name)
        return [item.display_name for item in command.parameters if item.type is discord.AppCommandOptionType.string]

    def create_server(self, **guild):
        """Return another server with the same bot, passing `guild` to `create_guild`."""
        server = SimulatedServer(self.env, self.database, **guild)
        # Otherwise its first interaction would add this row, and count as a change.
        ErasureRepository(self._services.db).mark_present([server.guild.id])
        return server

    def create_member(self, name, **options):
        return SimulatedUser(self, self.guild.add_member(self.env.create_user(name), **options), self.channel)

    def add_member(self, user):
        return SimulatedUser(self, self.guild.add_member(user.actor.user), self.channel)

    def open_dm(self, user):
        return SimulatedUser(self, user.actor.user, user.actor.user.dm_channel)

    def create_thread(self, *, in_forum=False):
        parent = self.guild.create_forum_channel("forum") if in_forum else self.channel
        self.env.backend.create_thread(parent.id, "thread", self.gm.id)
        return parent.threads[-1]

    def create_restricted_channel(self, *permissions):
        denied = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
        return self.guild.create_text_channel("locked", overwrites={self.bot.user: denied})

    async def allow_command_for_everyone(self, name):
        (command,) = (item for item in await self.bot.tree.fetch_commands() if item.name == name)
        self.guild.set_command_permissions(command.id, {self.guild.default_role: True})

    @property
    def _services(self):
        return self.bot.services

    def get_dice(self):
        return self._services.dice

    def set_dice(self, dice):
        self._services.dice = dice

    def script_dice(self, *faces):
        self.set_dice(ScriptedDice(faces))

    def seed_dice(self, seed):
        self.set_dice(RandomDice(Random(seed)))

    def get_climb_record(self, channel=None):
        return self._services.repositories.climbs.find_latest((channel or self.channel).id)

    def get_climber(self, name):
        return self.get_climb_record().climb.get_climber(name)

    def get_saved_profiles(self, user):
        return {
            record.profile.name: record.profile
            for record in self._services.repositories.climbers.list_by_owner(user.id)
        }

    def list_last_step_events(self):
        record = self.get_climb_record()
        (step,) = self._services.repositories.climbs.list_steps(record, record.revision)
        return step.events

    def get_settings(self):
        return self._services.repositories.settings.get_settings(self.guild.id)

    def save_profile(self, user, profile):
        return self._services.repositories.climbers.create(user.id, self.guild.id, profile)

    def save_route(self, author, name, scene):
        return self._services.repositories.routes.create(self.guild.id, author.id, name, scene)

    def set_database_read_only(self):
        self._services.db.execute("PRAGMA query_only = ON")

    def dump_tables(self, exclude=()):
        """Return all rows by table name, omitting the tables in `exclude`."""
        db = self._services.db
        return {
            name: db.execute(f'SELECT * FROM "{name}"').fetchall() for name in db.table_names() if name not in exclude
        }

    def list_public_messages(self, channel=None):
        return [message for message in (channel or self.channel).history() if not message.flags.ephemeral]

    def get_card(self, channel=None):
        message_id = self.get_climb_record(channel).message_id
        return next(message for message in self.list_public_messages(channel) if message.id == message_id)

    def delete_message(self, message):
        self.env.backend.delete_message(message.channel.id, message.id)

    def fail_next_request(self, method, path, status):
        self.env.inject_error(method, path, status=status)

    async def advance_time(self, *, days):
        await self.env.advance_time(days * 24 * 60 * 60)

    async def poll_guilds(self):
        await self.bot.get_cog("PrivacyCog").erase_removed_guilds()

    async def simulate_outage(self):
        self.env.backend.emit("GUILD_DELETE", {"id": str(self.guild.id), "unavailable": True})
        await self.wait_until_idle()

    async def kick_bot(self):
        self.env.backend.remove_guild(self.guild.id)
        await self.wait_until_idle()

    async def reinvite_bot(self):
        self.env.backend._reserved_ids.remove(self.guild.id)
        self.env.create_guild(id=self.guild.id)
        await self.wait_until_idle()

    async def wait_until_idle(self):
        await self.env.settle(idle=0.0001)

    async def restart_bot(self):
        previous_services, dice = self._services, self.get_dice()
        await self.env.restart_bot(_create_test_bot(self.database))
        self.set_dice(dice)
        previous_services.close()


class ErrorCollector(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.records = []

    def emit(self, record):
        self.records.append(self.format(record))


@asynccontextmanager
async def run_simulated_server(database, shards=1):
    """Yield a server that uses the file `database`. On exit, assert that its `logged_errors` is empty."""
    error_collector = ErrorCollector()
    logging.getLogger().addHandler(error_collector)
    # `simcord.run` must exit in the task that entered it, but a fixture's teardown runs in another task.
    env = simcord.Env(_create_test_bot(database, shards), settle_timeout=120)
    try:
        await env.start()
        server = SimulatedServer(env, database)
        server.logged_errors = error_collector.records
        server.seed_dice(0)
        await server.wait_until_idle()
        await server.poll_guilds()  # the guild was created after the bot's first listing
        yield server
    finally:
        await env.shutdown()
        env.bot.services.close()
        logging.getLogger().removeHandler(error_collector)
    assert not error_collector.records, "\n".join(error_collector.records)
