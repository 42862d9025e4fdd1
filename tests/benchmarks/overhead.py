"""Overhead against a baseline bot.

Next round for four climbers, saved durably and answered, without the picture. Four processes are interleaved: a
baseline discord.py bot that makes the same two requests, and three of Piton on different databases.
"""

import asyncio
from contextlib import AsyncExitStack
from statistics import median

from discord import Permissions

from tests.benchmarks import resource_usage
from tests.benchmarks.environment import build_first_step, create_environment, get_response_latency
from tests.benchmarks.report import Metric, print_metrics, to_ms
from tests.benchmarks.scenes import FOUR_PROFILES, build_history, build_scene, build_wall
from tests.support.fake_discord.models import wait_until

LIVE_CLIMBS, ROUNDS_EACH = 100, 4
BATCH_SIZE = 20
NO_PICTURES = Permissions(view_channel=True)


class BotDriver:
    def __init__(self, discord, process, stored_climbs):
        self._discord, self._process = discord, process
        self._cards = [(stored_climb.gm, stored_climb.card) for stored_climb in stored_climbs]
        self._latencies = []

    async def send_batch(self):
        """Send a batch of consecutive clicks. Idle gaps would add wake-up cost and understate the ratio."""
        clicked, self._cards = self._cards[:BATCH_SIZE], self._cards[BATCH_SIZE:]
        for gm, card in clicked:
            interaction = gm.click(card, "Next round")
            self._cards.append((gm, await interaction.wait_for_followup()))
            self._latencies.append(get_response_latency(interaction))
        await wait_until(
            lambda: not any(card.custom_ids for _, card in clicked)
        )  # the second request retires the old card

    def start_measuring(self):
        self._cpu_before = resource_usage.read_cpu_seconds(self._process.pid)
        self._latencies.clear()
        self._discord.requests.clear()

    def get_results(self):
        """Return the CPU seconds per click and the median latency."""
        clicks = len(self._latencies)
        assert self._discord.requests == {"callback": clicks, "edit_webhook_message": clicks}, self._discord.requests
        return (resource_usage.read_cpu_seconds(self._process.pid) - self._cpu_before) / clicks, median(self._latencies)


def run_benchmark():
    (baseline_cpu, baseline_latency), (cpu, latency), (late_cpu, late_latency), (full_cpu, full_latency) = asyncio.run(
        _compare_bots()
    )
    print_metrics(
        [
            ("baseline bot, CPU a click", to_ms(baseline_cpu)),
            ("… its median latency", to_ms(baseline_latency)),
            ("Piton, CPU a click", to_ms(cpu)),
            ("… its median latency", to_ms(latency)),
            ("Piton against the baseline bot, CPU", Metric(cpu / baseline_cpu, "×")),
            ("round 1,000 against round 1, CPU", Metric(late_cpu / cpu, "×")),
            ("… latency", Metric(late_latency / latency, "×")),
            ("100,000 stored climbs against 100, CPU", Metric(full_cpu / cpu, "×")),
            ("… latency", Metric(full_latency / latency, "×")),
        ]
    )


async def _compare_bots():
    async with AsyncExitStack() as stack:
        drivers = [
            await _start_driver(stack, module="tests.benchmarks.baseline_bot"),
            await _start_driver(stack),
            await _start_driver(stack, rounds=999),
            await _start_driver(stack, stored=100_000),
        ]
        for driver in drivers:
            # Warm up by replacing every stored card, which the bot has no webhook for.
            for _ in range(LIVE_CLIMBS // BATCH_SIZE):
                await driver.send_batch()
            driver.start_measuring()
        for _ in range(LIVE_CLIMBS * (ROUNDS_EACH - 1) // BATCH_SIZE):
            for driver in drivers:
                await driver.send_batch()
        return [driver.get_results() for driver in drivers]


async def _start_driver(stack, module="bot.cli", rounds=0, stored=LIVE_CLIMBS):
    environment = await stack.enter_async_context(create_environment(guilds=LIVE_CLIMBS))
    first = build_first_step(build_scene(build_wall(200, surface="rock"), FOUR_PROFILES))
    with environment.seed_database():
        for _ in range(stored - LIVE_CLIMBS):
            environment.store_climb(environment.create_channel(), [first])
        steps = build_history(first, rounds)
        stored_climbs = [environment.publish_climb(steps, permissions=NO_PICTURES) for _ in range(LIVE_CLIMBS)]
    return BotDriver(environment.discord, await stack.enter_async_context(environment.run_bot(module)), stored_climbs)
