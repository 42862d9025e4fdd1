"""A fake Discord, and a database that is filled before the bot starts on it."""

import asyncio
from contextlib import asynccontextmanager, closing, contextmanager
from itertools import count
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import time
from typing import NamedTuple

from bot.services.container import Repositories, Services
from bot.storage.climbs import ClimbRecord
from bot.storage.database import open_connection, open_database
from bot.views.climb_card import build_card
from rules.base import replace
from rules.dice import RandomDice, ScriptedDice
from rules.engine import apply_action
from rules.engine.context import StepContext
from rules.engine.scene_runner import set_up_scene
from rules.engine.state_resolution import update_statuses
from tests.benchmarks import resource_usage
from tests.support.fake_discord.bot_process import BotProcess
from tests.support.fake_discord.models import Message
from tests.support.fake_discord.payloads import CHANNELS_PER_GUILD
from tests.support.fake_discord.server import run_fake_discord
from tests.support.fake_discord.user import User

GM_ID = 1  # who also owns the first climber. User 2 owns the second, and so on
DEADLINE_SECONDS = 3  # Discord's, for the initial response
NO_DICE = ScriptedDice(())


class StoredClimb(NamedTuple):
    """An active climb as stored, with its GM and card."""

    gm: User
    record: ClimbRecord
    card: Message


def build_first_step(scene):
    """Return the first step of `scene`, with a GM and an owner for each climber."""
    first = set_up_scene(scene)
    climbers = tuple(replace(climber, owner_id=user) for user, climber in enumerate(first.climb.climbers, GM_ID))
    return first._replace(climb=replace(first.climb, gm=GM_ID, climbers=climbers))


def apply_action_to_step(step, action, dice=NO_DICE):
    """Return `step`, extended by the result of `action`."""
    return step.append_step(apply_action(step.climb, action, dice))


def update_climber(step, name, **changes):
    """Return `step` with `changes` applied to the climber `name`, and every status recalculated."""
    context = StepContext(step.climb, NO_DICE)
    context.put_climber(replace(step.climb.get_climber(name), **changes))
    update_statuses(context)
    return step._replace(climb=context.climb)


def get_response_latency(interaction):
    return interaction.responded_at - interaction.sent_at


class BenchmarkEnvironment:
    def __init__(self, discord, directory):
        self.discord, self.directory = discord, directory
        self.database_path = directory / "piton.db"
        self._channels = count()

    @contextmanager
    def seed_database(self):
        """Yield the services for seeding the database, in one transaction to minimize disk writes."""
        with closing(open_database(self.database_path)) as db, db.atomic():
            self.services = Services(db, RandomDice(Random(0)), lambda: int(time()))
            yield self.services

    @contextmanager
    def open_repositories(self):
        """Yield repositories on a new connection, for use while the bot is running."""
        with closing(open_connection(self.database_path)) as db:
            yield Repositories(db)

    def create_user(self):
        """Return a new user who manages the server of a new channel."""
        return User(self.discord, next(self.discord.ids), self.create_channel(), manages_server=True)

    def create_channel(self, **details):
        number, guild = divmod(next(self._channels), len(self.discord.gateway.guilds))
        return self.discord.get_channel(guild, number % CHANNELS_PER_GUILD, **details)

    def store_climb(self, channel, steps):
        climbs, now = self.services.repositories.climbs, self.services.clock()
        record = climbs.create(channel.guild, channel.id, steps[0], now)
        for step in steps[1:]:
            record = climbs.append_step(record, step, now)
        return record

    def publish_climb(self, steps, **details):
        """Store `steps` as a climb in a new channel with `details`, and post its card."""
        channel = self.create_channel(**details)
        record = self.store_climb(channel, steps)
        message = Message(next(self.discord.ids), channel.id)
        view = build_card(record, []).view
        message.update({"components": view.to_components()}, {})
        self.discord.messages[message.id] = message
        # `mark_published` changes a pragma, which SQLite forbids inside the seeding transaction.
        columns = {
            "message_id": message.id,
            "card_first_revision": record.revision,
            "published_revision": record.revision,
        }
        self.services.db["climbs"].update(record.id, columns)
        return StoredClimb(User(self.discord, GM_ID, channel, manages_server=True), record, message)

    @asynccontextmanager
    async def run_bot(self, module="bot.cli", **settings):
        async with BotProcess(self.discord, self.directory, module=module, **settings) as process:
            await process.wait_until_ready()
            await _wait_until_idle(process.pid)
            yield process


async def _wait_until_idle(pid):
    """Wait until process `pid` is idle, so that its warm-up is not measured."""
    for _ in range(100):
        before = resource_usage.read_cpu_seconds(pid)
        await asyncio.sleep(0.3)
        if resource_usage.read_cpu_seconds(pid) - before < 0.03:
            return


@asynccontextmanager
async def create_environment(guilds, shards=1):
    with TemporaryDirectory(prefix="piton-bench-") as directory:
        async with run_fake_discord(guilds, shards) as discord:
            yield BenchmarkEnvironment(discord, Path(directory))
