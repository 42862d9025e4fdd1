"""Reads the instrumented bot's output, and times interactions with it."""

import signal
from collections import defaultdict
from contextlib import asynccontextmanager
from statistics import median
from typing import NamedTuple

from tests.benchmarks import resource_usage
from tests.benchmarks.environment import get_response_latency
from tests.benchmarks.report import to_ms
from tests.support.fake_discord.models import wait_until

AUTOCOMPLETE, MODAL = 8, 9


class Block(NamedTuple):
    """An interval in which the event loop ran no other task. Wall time beyond `cpu` is a wait for the GIL or a core."""

    wall: float = 0.0
    cpu: float = 0.0

    def __str__(self):
        return f"{to_ms(self.wall)} ({to_ms(self.cpu)})" if self.wall else "< 1 ms"


class Timing(NamedTuple):
    latency: float  # until the initial response
    result: float  # until the last message
    cpu: float
    block: Block


def is_refused(interaction):
    return any(message.text.startswith("⚠️") for message in interaction.messages)


def get_result_latency(interaction):
    return (interaction.last_message_at or interaction.responded_at) - interaction.sent_at


class BotMonitor:
    def __init__(self, bot, log_file):
        self.bot, self._log_file, self._partial_line = bot, log_file, b""
        self._completed_keys, self._longest_block = set(), Block()

    async def wait_for_completion(self, interaction, *, allows_refusal=False):
        """Return `interaction` once its handler has returned. A refusal is an error, unless `allows_refusal`."""
        await self._wait_for_key(str(interaction.id))
        assert interaction.callback, "The interaction has no response"
        assert allows_refusal or not is_refused(interaction), [message.text for message in interaction.messages]
        return interaction

    async def run_purge(self):
        self.bot.send_signal(signal.SIGUSR1)
        await self._wait_for_key("purge")

    def pop_longest_block(self):
        """Return the longest block since the previous call."""
        self._read_log()
        block, self._longest_block = self._longest_block, Block()
        return block

    async def _wait_for_key(self, key):
        def is_completed():
            self._read_log()
            return key in self._completed_keys

        await wait_until(is_completed)
        self._completed_keys.remove(key)

    def _read_log(self):
        *lines, self._partial_line = (self._partial_line + self._log_file.read()).split(b"\n")
        for line in lines:
            match line.decode().split():
                case "blocked", wall, cpu:
                    self._longest_block = max(self._longest_block, Block(float(wall), float(cpu)))
                case "completed", key:
                    self._completed_keys.add(key)


@asynccontextmanager
async def run_instrumented_bot(environment, **settings):
    """Run the instrumented bot with the environment variables `settings`, and yield its `BotMonitor`."""
    async with environment.run_bot("tests.benchmarks.instrumented_bot", **settings) as bot:
        with bot.log_path.open("rb") as log_file:
            monitor = BotMonitor(bot, log_file)
            monitor.pop_longest_block()  # discards those of the startup
            yield monitor
        assert "Traceback" not in bot.log, bot.log[bot.log.index("Traceback") :][:5000]


class InteractionTimer:
    """Times interactions one at a time."""

    def __init__(self, monitor):
        self._monitor = monitor
        self._timings = defaultdict(list)  # by name and size
        self._cpu_seconds = resource_usage.read_group_cpu_seconds(monitor.bot.pid)
        self.size = None

    async def __call__(self, name, interaction, *, followup=False):
        """Time `interaction` as `name`. Return its reply (its follow-up, if `followup`), or itself if it has none."""
        await self._monitor.wait_for_completion(interaction)
        cpu_before, self._cpu_seconds = self._cpu_seconds, resource_usage.read_group_cpu_seconds(self._monitor.bot.pid)
        latencies = get_response_latency(interaction), get_result_latency(interaction)
        timing = Timing(*latencies, self._cpu_seconds - cpu_before, self._monitor.pop_longest_block())
        self._timings[name, self.size].append(timing)
        if interaction.callback["type"] in (AUTOCOMPLETE, MODAL):
            return interaction
        replies = [message for message in interaction.messages if not (followup and message is interaction.clicked)]
        assert replies, f"{name} has no reply"
        return replies[0]

    @property
    def names(self):
        return sorted({name for name, _ in self._timings})

    def summarize(self, name, size):
        """Return the median times and the longest block of `name` at `size`, or None if it was not run."""
        if not (timings := self._timings.get((name, size))):
            return None
        *times, blocks = zip(*timings, strict=True)
        return Timing(*map(median, times), max(blocks))
