"""Latency and memory under load.

10,000 live climbs in 1,000 servers, on preset routes and plain walls of many heights. Clicks come at random
times, whether or not earlier ones have been answered: three Rolls to each Next round, each at a different climb and
each with its picture.
"""

import asyncio
import gc
import os
import re
from contextlib import suppress
from itertools import islice
from random import Random
from statistics import quantiles
from time import perf_counter, process_time

from bot.presets import load_preset_routes
from rules.engine.queries import list_pending_players
from rules.engine.scene_runner import play_rounds
from tests.benchmarks import resource_usage
from tests.benchmarks.environment import DEADLINE_SECONDS, build_first_step, create_environment, get_response_latency
from tests.benchmarks.report import Metric, print_metrics, to_mib, to_ms
from tests.benchmarks.scenes import FOUR_PROFILES, build_scene, build_wall
from tests.support.fake_discord.models import wait_until

CLIMBS, SERVERS = 10_000, 1_000
DURATION_SECONDS_BY_RATE = {100: 15, 200: 30}  # the rate is in actions a second
SHARE_OF_ROLLS = 0.75


def run_benchmark():
    print_metrics(asyncio.run(_measure_load()))


async def _measure_load():
    rng, rows = Random(0), []
    async with create_environment(SERVERS) as environment:
        with environment.seed_database() as services:
            stored_climbs = [
                environment.publish_climb(steps)
                for steps in islice(_generate_active_climbs(rng, services.dice), CLIMBS)
            ]
        rng.shuffle(stored_climbs)
        unused_climbs = iter(stored_climbs)
        gc.freeze()  # or the driver's own collections would be counted as the bot's delays
        async with environment.run_bot() as bot:
            for rate, seconds in DURATION_SECONDS_BY_RATE.items():
                rows += await _measure_rate(bot, list(islice(unused_climbs, rate * seconds)), seconds, rng)
            peak = resource_usage.read_peak_rss(bot.pid)
            await _start_workers(next(unused_climbs))
            pids = resource_usage.list_group_pids(bot.pid)
            return [
                *rows,
                ("for scale, p99 of one durable write to this disk", to_ms(_measure_fsync_p99(environment.directory))),
                ("warnings and errors logged", Metric(len(re.findall(" (WARNING|ERROR) ", bot.log)))),
                ("peak resident memory of the bot's process", to_mib(peak)),
                (
                    f"with the workers ({len(pids)} processes), shared pages counted once",
                    to_mib(sum(map(resource_usage.read_pss, pids))),
                ),
            ]


async def _measure_rate(bot, stored_climbs, seconds, rng):
    """Click each of `stored_climbs` once within `seconds`, and return the report's rows."""
    cpu_before, driver_cpu_before = resource_usage.read_cpu_seconds(bot.pid), process_time()
    clicks = await _send_clicks(stored_climbs, seconds, rng)
    with suppress(TimeoutError):  # `_has_failed` counts the clicks that are still pending
        await wait_until(lambda: all(map(_is_complete, reversed(clicks))))
    cpu, driver_cpu = resource_usage.read_cpu_seconds(bot.pid) - cpu_before, process_time() - driver_cpu_before
    latencies = quantiles((get_response_latency(click) for click in clicks if click.callback), n=100)
    last_message_at = max(click.last_message_at for click in clicks if click.messages)
    return [
        ("actions sent a second", Metric(len(clicks) / (clicks[-1].sent_at - clicks[0].sent_at))),
        ("… completed a second", Metric(len(clicks) / (last_message_at - clicks[0].sent_at))),
        ("… CPU an action", to_ms(cpu / len(clicks))),
        ("… the fake's CPU an action", to_ms(driver_cpu / len(clicks))),
        ("… median latency of the initial response", to_ms(latencies[49])),
        ("… p99 latency", to_ms(latencies[98])),
        ("… responses later than 3 s, refused or without a picture", Metric(sum(map(_has_failed, clicks)))),
    ]


def _generate_active_climbs(rng, dice):
    preset_routes = [scene.route for scene in load_preset_routes().values()]
    while True:
        plain = build_wall(rng.randrange(40, 301, 5), surface=rng.choice(("rough", "rock", "ledges", "tree")))
        first = build_first_step(build_scene(rng.choice((plain, rng.choice(preset_routes))), FOUR_PROFILES))
        steps = [first, *islice(play_rounds(first.climb, dice), rng.randrange(4))]
        if list_pending_players(steps[-1].climb):
            yield steps


async def _send_clicks(stored_climbs, seconds, rng):
    clicks, start = [], perf_counter()
    offsets = sorted(rng.uniform(0, seconds) for _ in stored_climbs)
    for offset, (gm, record, card) in zip(offsets, stored_climbs, strict=True):
        await asyncio.sleep(start + offset - perf_counter())
        player = gm._replace(id=rng.choice(list_pending_players(record.climb)).owner_id, manages_server=False)
        clicks.append(player.click(card, "Roll") if rng.random() < SHARE_OF_ROLLS else gm.click(card, "Next round"))
    return clicks


def _has_picture(click):
    return any(message.files for message in click.messages)


def _is_complete(click):
    return _has_picture(click) or any(message.ephemeral for message in click.messages)


def _has_failed(click):
    return not _has_picture(click) or get_response_latency(click) > DEADLINE_SECONDS


def _measure_fsync_p99(directory):
    seconds = []
    with (directory / "scratch").open("wb", buffering=0) as file:
        for _ in range(300):
            started = perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            seconds.append(perf_counter() - started)
    return quantiles(seconds, n=100)[98]


async def _start_workers(stored_climb):
    """Start the workers with four concurrent requests on `stored_climb`."""
    for _ in range(2):
        users = (stored_climb.gm._replace(id=user) for user in range(1, 5))
        await asyncio.gather(*(user.run_command("climb compare").wait_for_reply() for user in users))
