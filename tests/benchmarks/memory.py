"""Resident memory of an idle bot."""

import asyncio

from tests.benchmarks import resource_usage
from tests.benchmarks.environment import create_environment
from tests.benchmarks.report import Metric, print_metrics, to_mib

SERVER_COUNT, SHARD_COUNT = 10_000, 10


def run_benchmark():
    base_rss, _ = asyncio.run(_measure_idle_bot(1, 1))
    rss, cpu_seconds = asyncio.run(_measure_idle_bot(SERVER_COUNT, SHARD_COUNT))
    print_metrics(
        [
            ("idle in one server", to_mib(base_rss)),
            (f"idle in {SERVER_COUNT:,} servers, on {SHARD_COUNT} shards", to_mib(rss)),
            ("… for each server", Metric((rss - base_rss) / (SERVER_COUNT - 1) / 1024, "KiB")),
            ("… CPU to start", Metric(cpu_seconds, "s")),
        ]
    )


async def _measure_idle_bot(server_count, shard_count):
    async with create_environment(server_count, shard_count) as environment, environment.run_bot() as bot:
        await bot.wait_for_log(f"in {server_count} servers")
        return resource_usage.read_rss(bot.pid), resource_usage.read_cpu_seconds(bot.pid)
