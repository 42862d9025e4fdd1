"""A slow disk and a slow network.

Three tables of six press Roll together, for four rounds. Each commit takes 200 ms longer, and each request takes
100 to 300 ms to reach Discord.
"""

import asyncio
from functools import partial
from random import Random
from statistics import median

from tests.benchmarks.environment import DEADLINE_SECONDS, build_first_step, create_environment, get_response_latency
from tests.benchmarks.measurement import get_result_latency, run_instrumented_bot
from tests.benchmarks.report import Metric, print_metrics, to_ms
from tests.benchmarks.scenes import build_scene, build_veteran, build_wall

TABLE_COUNT, PLAYER_COUNT, ROUND_COUNT = 3, 6, 4
COMMIT_DELAY_SECONDS = 0.2
LATENCY_RANGE_SECONDS = (0.1, 0.3)


def run_benchmark():
    clicks, block = asyncio.run(_play_rounds())
    latencies = [get_response_latency(click) for click in clicks]
    print_metrics(
        [
            (f"median latency of the initial response, of {len(clicks)}", to_ms(median(latencies))),
            ("… the longest", to_ms(max(latencies))),
            ("… later than 3 s", Metric(sum(latency > DEADLINE_SECONDS for latency in latencies))),
            ("longest time until a card shows the roll", to_ms(max(map(get_result_latency, clicks)))),
            ("longest block of the event loop (its CPU time)", block),
        ]
    )


async def _play_rounds():
    profiles = [build_veteran(f"Climber {number}") for number in range(PLAYER_COUNT)]
    first = build_first_step(build_scene(build_wall(5000, surface="ladder"), profiles))  # no roll causes a fall
    async with create_environment(TABLE_COUNT) as environment:
        with environment.seed_database():
            tables = [environment.publish_climb([first]) for _ in range(TABLE_COUNT)]
        discord, clicks = environment.discord, []
        async with run_instrumented_bot(environment, COMMIT_DELAY_SECONDS=str(COMMIT_DELAY_SECONDS)) as monitor:
            discord.get_latency_seconds = partial(Random(0).uniform, *LATENCY_RANGE_SECONDS)
            for _ in range(ROUND_COUNT):
                cards = [(gm, discord.list_public_messages(gm.channel)[-1]) for gm, _, _ in tables]
                rolls = [
                    gm._replace(id=climber.owner_id, manages_server=False).click(card, "Roll")
                    for gm, card in cards
                    for climber in first.climb.climbers
                ]
                clicks += await asyncio.gather(*map(monitor.wait_for_completion, rolls))
                await asyncio.gather(*(monitor.wait_for_completion(gm.click(card, "Next round")) for gm, card in cards))
            return clicks, monitor.pop_longest_block()
