"""Runs the bot, or another module, as a subprocess connected only to the fake."""

import asyncio
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from tests.support.fake_discord.models import TIMEOUT_SECONDS, wait_until
from tests.support.fake_discord.server import TOKEN

ROOT = Path(__file__).parents[3]


class BotProcess:
    """A subprocess that uses piton.db in `directory`. A setting of None is omitted from its environment."""

    def __init__(self, discord, directory, *arguments, module="bot.cli", prefix=(), **settings):
        self._directory = directory
        self._command = (*prefix, sys.executable, "-m", "tests.support.fake_discord.launcher", module, *arguments)
        defaults = {"DISCORD_TOKEN": TOKEN, "PITON_DATABASE": str(directory / "piton.db"), "PITON_LOG_LEVEL": None}
        fixed = {"LOOPBACK_DISCORD": discord.url, "PYTHONPATH": str(ROOT)}
        merged = os.environ | defaults | fixed | settings
        self._environment = {name: value for name, value in merged.items() if value is not None}

    async def __aenter__(self):
        with NamedTemporaryFile(dir=self._directory, suffix=".log", delete=False) as log:
            self.log_path = Path(log.name)
            self._process = await asyncio.create_subprocess_exec(
                *self._command,
                cwd=self._directory,
                env=self._environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.pid = self._process.pid
        return self

    async def __aexit__(self, *_):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)  # includes the workers
        await self._process.wait()

    @property
    def log(self):
        """Return the process's stdout and stderr so far."""
        return self.log_path.read_text(encoding="utf-8")

    async def wait_for_log(self, expected_text):
        await wait_until(lambda: expected_text in self.log or self._process.returncode is not None)
        assert expected_text in self.log, self.log

    async def wait_until_ready(self):
        await self.wait_for_log("Ready as")

    def send_signal(self, signal_number):
        os.kill(self.pid, signal_number)

    async def wait_for_exit(self):
        return await asyncio.wait_for(self._process.wait(), TIMEOUT_SECONDS)

    async def stop(self, signal_number=signal.SIGTERM):
        self.send_signal(signal_number)
        return await self.wait_for_exit()
