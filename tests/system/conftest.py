import sys

import pytest
import pytest_asyncio

from tests.support.fake_discord.server import run_fake_discord
from tests.system.environment import MEMORY_LIMIT_PREFIX, BotEnvironment

# These tests read /proc, and set limits with util-linux's prlimit and setpriv.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]


@pytest.fixture
async def environment(tmp_path):
    """Yield a fake Discord and an empty directory, for a test that starts its own bot."""
    async with run_fake_discord(guilds=2) as discord:
        yield BotEnvironment(discord, tmp_path)


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def shared_environment(tmp_path_factory):
    async with run_fake_discord(guilds=6, shards=3) as discord:
        environment = BotEnvironment(discord, tmp_path_factory.mktemp("shared"))
        async with environment.run_bot(prefix=MEMORY_LIMIT_PREFIX, PITON_LOG_LEVEL="DEBUG"):
            yield environment


@pytest.fixture
def live_environment(shared_environment):
    """Yield a running bot with three shards and a memory limit. Tests share it to avoid the startup time."""
    before = len(shared_environment.bot.log)
    yield shared_environment
    shared_environment.discord.clear_faults()
    log = shared_environment.bot.log[before:]
    assert "Traceback" not in log, log
    assert not shared_environment.find_secrets(log)
