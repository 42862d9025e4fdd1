"""The longest block of the event loop during the largest operations.

Each climb has 12 climbers. Meanwhile another table saves a step every 50 ms, and its slowest result is shown.
"""

import asyncio
from functools import partial
from itertools import cycle, islice
from time import perf_counter

from bot.storage.climbs import MAX_STEPS_PER_CLIMB
from rules import limits
from rules.base import replace
from tests.benchmarks.environment import build_first_step, create_environment
from tests.benchmarks.measurement import get_result_latency, run_instrumented_bot
from tests.benchmarks.report import print_table, to_ms
from tests.benchmarks.scenes import FOUR_PROFILES, build_history, build_largest_scene, build_scene, build_wall

STEP_COUNTS = (1_000, MAX_STEPS_PER_CLIMB)
PURGED_CLIMB_COUNT = 10_000
REMOVED_GUILD_ID = 1  # no guild of the fake has this id
PROBE_INTERVAL_SECONDS = 0.05


def run_benchmark():
    headings = ("work", "duration", "longest block (its CPU time)", "another table's slowest step")
    print_table(headings, asyncio.run(_measure_operations()))


async def _measure_operations():
    small = build_first_step(build_scene(build_wall(100), FOUR_PROFILES))
    async with create_environment(guilds=10) as environment:
        with environment.seed_database():
            probe_user = environment.publish_climb([small]).gm
            operations = [*_seed_runs(environment), _seed_purge(environment, small), *_seed_long_climbs(environment)]
        async with run_instrumented_bot(environment) as monitor:
            await monitor.wait_for_completion(probe_user.run_command("climb log"))  # starts a worker
            return [(name, *await _measure_operation(monitor, probe_user, operation)) for name, operation in operations]


async def _measure_operation(monitor, probe_user, operation):
    async def time_operation():
        started = perf_counter()
        await operation(monitor)
        return perf_counter() - started

    monitor.pop_longest_block()
    task, probes = asyncio.create_task(time_operation()), []
    while not task.done():
        await asyncio.sleep(0)  # lets `operation` send its request first
        probes.append(await monitor.wait_for_completion(probe_user.run_command("climb press-on")))
        await asyncio.wait([task], timeout=PROBE_INTERVAL_SECONDS)
    return to_ms(task.result()), monitor.pop_longest_block(), to_ms(max(map(get_result_latency, probes)))


def _seed_runs(environment):
    async def run_rounds(gm, command, options, expected_rounds, monitor):
        await monitor.wait_for_completion(gm.run_command(command, **options))
        with environment.open_repositories() as repositories:
            rounds = repositories.climbs.find_latest(gm.channel.id).climb.rounds
        assert rounds == expected_rounds, f"/{command} closed {rounds} rounds, not {expected_rounds}"

    first = build_first_step(replace(build_largest_scene(), route=build_wall(5000, dc=5)))  # no roll causes a fall
    slow_climbers = tuple(replace(each, profile=replace(each.profile, speed=10)) for each in first.climb.climbers)
    first = first._replace(climb=replace(first.climb, climbers=slow_climbers))
    for name, command, options, rounds in (
        ("/climb next rounds:20", "climb next", {"rounds": 20}, 20),
        (f"/party go of {limits.MAX_ROUNDS_PER_RUN} rounds", "party go", {}, limits.MAX_ROUNDS_PER_RUN),
    ):
        yield name, partial(run_rounds, environment.publish_climb([first]).gm, command, options, rounds)


def _seed_purge(environment, first):
    channel = environment.create_channel()._replace(guild=REMOVED_GUILD_ID)
    for _ in range(PURGED_CLIMB_COUNT):
        environment.store_climb(channel, [first])

    async def run_purge(monitor):
        with environment.open_repositories() as repositories:
            repositories.erasure.mark_removed([REMOVED_GUILD_ID], now=1)
            await monitor.run_purge()
            assert not repositories.climbs.find_latest(channel.id), "The purge left a climb"

    return f"purging {PURGED_CLIMB_COUNT:,} climbs", run_purge


def _seed_long_climbs(environment):
    async def export_log(user, monitor):
        await monitor.wait_for_completion(user.run_command("climb log"))

    async def forget_user(user, monitor):
        prompt = await monitor.wait_for_completion(user.run_command("forget"))
        await monitor.wait_for_completion(user.click(prompt.messages[0], "Delete my data"))

    initial = build_first_step(build_largest_scene())
    for step_count in STEP_COUNTS:
        # Each climb has its own user to erase.
        user_id, (first_climber, *others) = next(environment.discord.ids), initial.climb.climbers
        climb = replace(initial.climb, climbers=(replace(first_climber, owner_id=user_id), *others))
        first, *played, last = build_history(initial._replace(climb=climb), 100)
        user = environment.publish_climb([first, *islice(cycle(played), step_count - 2), last]).gm._replace(id=user_id)
        yield f"/climb log of {step_count:,} rounds", partial(export_log, user)
        yield f"/forget on a climb of {step_count:,} rounds", partial(forget_user, user)
