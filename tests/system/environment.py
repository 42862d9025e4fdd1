"""A fake Discord, a working directory for the bot, and drivers for its climbs."""

import os
import sqlite3
from contextlib import asynccontextmanager, closing, suppress
from itertools import count
from pathlib import Path

import pytest
from sqlite_utils import Database

from bot.storage.climbs import ClimbRepository
from tests.support.fake_discord.bot_process import BotProcess
from tests.support.fake_discord.models import wait_until
from tests.support.fake_discord.server import TOKEN
from tests.support.fake_discord.user import User

RUN_SLOW_TESTS = bool(os.environ.get("PITON_LONG"))
slow_test = pytest.mark.skipif(not RUN_SLOW_TESTS, reason="slow: set PITON_LONG=1")
use_shared_loop = pytest.mark.asyncio(loop_scope="session")

MEMORY_LIMIT_PREFIX = ("prlimit", f"--data={400 * 2**20}")


class BotEnvironment:
    def __init__(self, discord, directory):
        self.discord, self.directory, self.database = discord, directory, directory / "piton.db"
        self.bot = None
        self._user_ids = count(100)

    def create_process(self, *arguments, **settings):
        return BotProcess(self.discord, self.directory, *arguments, **settings)

    @asynccontextmanager
    async def run_bot(self, **settings):
        async with self.create_process(**settings) as self.bot:
            await self.bot.wait_until_ready()
            yield self.bot

    async def run_expecting_failure(self, *arguments, status=1, **settings):
        """Run `piton` with `arguments` and `settings`, assert exit `status` and no traceback, and return its log."""
        async with self.create_process(*arguments, **settings) as run:
            assert await run.wait_for_exit() == status, run.log
            assert "Traceback" not in run.log, run.log
            return run.log

    def create_user(self, channel=None, guild=0, **details):
        """Return a new user in `channel`, or else in a new channel of `guild` with `details`."""
        number = next(self._user_ids)
        return User(self.discord, number, channel or self.discord.get_channel(guild, number, **details))

    async def start_climb(self, players=1, **channel_options):
        """Start a ladder climb, on which no roll causes a fall, with a GM and `players` players."""
        gm = self.create_user(**channel_options)
        party = ClimbDriver(self, gm, [self.create_user(gm.channel) for _ in range(players)])
        await gm.run_command("climb start", height=5000, surface="ladder", join=False).wait_for_reply()
        for player in party.players:
            await player.run_command("climber create", name=f"Player {player.id}").wait_for_reply()
            await player.run_command("climb join").wait_for_reply()
        await party.wait_until_published()
        return party

    def connect_read_only(self):
        return closing(sqlite3.connect(f"{self.database.as_uri()}?mode=ro", uri=True))

    def passes_integrity_check(self):
        with self.connect_read_only() as connection:
            return connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

    def find_secrets(self, log):
        return [token for token in (TOKEN, "interaction-token") if token in log]


class ClimbDriver:
    def __init__(self, environment, gm, players):
        self.environment, self.gm, self.players = environment, gm, players

    @property
    def messages(self):
        return self.environment.discord.list_public_messages(self.gm.channel)

    @property
    def card(self):
        return self.messages[-1]

    @property
    def record(self):
        with self.environment.connect_read_only() as connection:
            return ClimbRepository(Database(connection)).find_latest(self.gm.channel.id)

    def click_next_round(self):
        return self.gm.click(self.card, "Next round")

    async def play_round(self):
        card = await self.click_next_round().wait_for_followup()
        await self.wait_until_published()
        return card

    async def wait_until_published(self):
        """Wait until the latest revision and its card are recorded as published."""
        await wait_until(
            lambda: (record := self.record).published_revision == record.revision and record.message_id == self.card.id
        )

    def count_announcements(self, round_number):
        """Count the messages that announce a player's move in round `round_number`."""
        rounds = (part for message in self.messages for part in message.text.split("### Round ")[1:])
        return sum(part.split()[0] == str(round_number) and " climbs " in part for part in rounds)


def list_child_pids(bot):
    """Return the ids of the running processes in the session of `bot`, even if `bot` has exited."""
    pids = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _parent, _group, session = stat.read_text().rpartition(")")[2].split()[:4]
            if int(session) == bot.pid != int(stat.parent.name) and state != "Z":
                pids.append(int(stat.parent.name))
    return pids
