"""Contention for the worker processes.

The time until a job's result, with the workers already started. The heavy job is the odds of 12 roped Strength 1
climbers on 5,000 ft, which two users repeat for as long as the light jobs run. The ten queued jobs are the odds of ten
different rope teams of four on 100 ft.
"""

import asyncio
import json
from statistics import median

from rules.base import replace
from rules.profile import Profile
from tests.benchmarks.environment import build_first_step, create_environment
from tests.benchmarks.measurement import get_result_latency, is_refused, run_instrumented_bot
from tests.benchmarks.report import print_metrics, to_ms
from tests.benchmarks.scenes import FOUR_PROFILES, build_history, build_scene, build_wall
from tests.support.character_exports import build_foundry_actor
from tests.support.fake_discord.user import Upload

RUNS = 5
HEAVY_USER_COUNT, QUEUED_USER_COUNT = 2, 10
QUEUE_DELAY_SECONDS = 0.05  # for the earlier requests to reach the queue


def run_benchmark():
    print_metrics(asyncio.run(_measure_contention()))


async def _measure_contention():
    weak_profiles = [Profile(f"Climber {number}", strength=1, dexterity=20, hp=999) for number in range(1, 13)]
    async with create_environment(guilds=50) as environment:
        with environment.seed_database():
            history = build_history(build_first_step(build_scene(build_wall(100), FOUR_PROFILES)), 20)
            light_user = environment.publish_climb(history).gm
            solo_user = environment.publish_climb([build_first_step(build_scene(build_wall(50), FOUR_PROFILES))]).gm
            heavy_users = [_seed_rope_team(environment, 5000, weak_profiles) for _ in range(HEAVY_USER_COUNT)]
            # The hit points differ, so that no job can reuse a cached result.
            team_users = [
                _seed_rope_team(environment, 100, [replace(each, hp=each.hp + number) for each in FOUR_PROFILES])
                for number in range(2 * QUEUED_USER_COUNT + 3)
            ]
        async with run_instrumented_bot(environment) as monitor:
            await _time_light_jobs(monitor, light_user)
            await _request_odds(monitor, solo_user)
            await asyncio.gather(*(_request_odds(monitor, team_users.pop()) for _ in range(HEAVY_USER_COUNT)))
            rows = await _measure_light_jobs(monitor, light_user, heavy_users)
            for name, user in (
                ("another rope team", team_users.pop()),
                ("a party without a rope", light_user),
            ):
                queued = asyncio.gather(*(_request_odds(monitor, team_users.pop()) for _ in range(QUEUED_USER_COUNT)))
                await asyncio.sleep(QUEUE_DELAY_SECONDS)
                request = await _request_odds(monitor, user)
                rows.append((f"an eleventh user's odds, of {name}", to_ms(get_result_latency(request))))
                await queued
            return rows


def _seed_rope_team(environment, height, profiles):
    """Store a climb of `profiles` on one rope, and return a new user in its channel."""
    scene = build_scene(build_wall(height), profiles, rope=tuple(profile.name for profile in profiles))
    return environment.publish_climb([build_first_step(scene)]).gm._replace(id=next(environment.discord.ids))


async def _request_odds(monitor, user, *, allows_refusal=False):
    return await monitor.wait_for_completion(user.run_command("climb odds"), allows_refusal=allows_refusal)


async def _measure_light_jobs(monitor, light_user, heavy_users):
    heavy_requests, stop_event = [], asyncio.Event()

    async def repeat_heavy_job(user):
        while not stop_event.is_set():
            heavy_requests.append(await _request_odds(monitor, user, allows_refusal=True))

    idle_seconds = await _time_light_jobs(monitor, light_user)
    heavy_jobs = asyncio.gather(*map(repeat_heavy_job, heavy_users))
    await asyncio.sleep(QUEUE_DELAY_SECONDS)
    busy_seconds = await _time_light_jobs(monitor, light_user)
    stop_event.set()
    await heavy_jobs
    rows = []
    for command, seconds in idle_seconds.items():
        rows += (f"/{command}, idle", to_ms(seconds)), ("… during two heavy jobs", to_ms(busy_seconds[command]))
    outcome = "refused" if any(map(is_refused, heavy_requests)) else "answered"
    return [*rows, (f"the slowest heavy job, {outcome}", to_ms(max(map(get_result_latency, heavy_requests))))]


async def _time_light_jobs(monitor, user):
    """Return the median time until the result of each light job, by command."""
    sheet, seconds = Upload("mira.json", json.dumps(build_foundry_actor()).encode()), {}
    for command, options in (("fall", {"feet": "100"}), ("climb log", {}), ("climber import", {"file": sheet})):
        requests = [await monitor.wait_for_completion(user.run_command(command, **options)) for _ in range(RUNS)]
        seconds[command] = median(map(get_result_latency, requests))
    return seconds
