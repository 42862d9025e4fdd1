"""Odds and rendering speed.

Odds and pictures, in CPU time. Each of Piton's timings is a median, and every cache of Piton's is emptied before
each run. A *warm* row keeps only the pictures' fonts and textures. icepool's answers are checked against Piton's.
"""

import sys
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random
from statistics import median
from time import process_time

from numpy.testing import assert_allclose

from bot.presets import load_preset_party
from bot.rendering.wall import render_wall
from bot.workers import jobs
from rules.damage import FallDice
from rules.dice import RandomDice
from rules.engine.scene_runner import play_rounds
from rules.hazards import Hazard
from rules.odds.damage_distribution import get_dice_distribution
from rules.odds.party import calculate_climber_odds, compare_best_plans
from rules.odds.plan_odds import find_best_plan
from rules.odds.work_budget import WorkLimitError
from rules.options import RuleOptions
from rules.profile import Profile
from rules.rulesets import RULESETS
from tests.benchmarks import icepool_reference
from tests.benchmarks.report import Metric, print_metrics, to_ms
from tests.benchmarks.scenes import (
    FOUR_PROFILES,
    MIRA,
    build_archers_scene,
    build_belayed_scene,
    build_climb,
    build_fifty_pitch_route,
    build_largest_scene,
    build_roped_scene,
    build_scene,
    build_varied_scene,
    build_wall,
)

MAX_DAMAGE = 600  # 55 exploding d6 pass this less than once in 10²⁰ falls
TOLERANCE = 1e-6  # icepool stops a die after nine explosions
ROCKFALL = Hazard("Rockfall", "round", 30, ("dex", 12), "1d6")


def run_benchmark():
    print_metrics(_generate_rows())


def _generate_rows():
    yield from _measure_climb()
    yield from _measure_long_belays()
    yield from _measure_fall()
    yield from _measure_parties()
    yield from _measure_rope_team()
    yield from _measure_heaviest_jobs()
    yield from _measure_reports()
    yield from _measure_rendering()


def measure_cpu_time(work, runs, *, cold=True):
    """Return the median CPU seconds of `runs` calls of `work`, and its result. `cold` clears all caches."""
    seconds = []
    for _ in range(runs):
        _clear_caches(("bot.", "rules.") if cold else "rules.")
        started = process_time()
        result = work()
        seconds.append(process_time() - started)
    return median(seconds), result


def _clear_caches(packages):
    modules = [module for name, module in sys.modules.items() if name.startswith(packages)]
    for value in (value for module in modules for value in vars(module).values()):
        if hasattr(value, "cache_clear"):
            value.cache_clear()


def _measure_climb():
    piton_seconds, (odds,) = measure_cpu_time(
        partial(calculate_climber_odds, build_climb(build_scene(build_wall(100, dc=15), [MIRA]))), 51
    )
    yield "100 ft at DC 15, all metrics", to_ms(piton_seconds)
    icepool_seconds, metrics = measure_cpu_time(icepool_reference.calculate_climb_metrics, 1)
    assert_allclose([getattr(odds, name) for name in metrics], list(metrics.values()), rtol=TOLERANCE)
    yield f"… against icepool's {icepool_seconds:.1f} s", Metric(icepool_seconds / piton_seconds, "×")


def _measure_long_belays():
    shapes = {
        "one pitch, a piton every 50 ft": partial(build_belayed_scene, build_wall(5000), 50),
        "one pitch, 999 pitons": partial(build_belayed_scene, build_wall(5000), 5),
        "50 pitches, a piton every 20 ft": partial(build_belayed_scene, build_fifty_pitch_route(), 20),
        "one pitch, a check every round": partial(
            build_belayed_scene, build_wall(5000), 20, options=RuleOptions(checks="round")
        ),
        "50 pitches, a check every round": partial(
            build_belayed_scene, build_fifty_pitch_route(), 20, options=RuleOptions(checks="round")
        ),
    }
    for shape, scene in shapes.items():
        seconds, key = max(
            (measure_cpu_time(partial(calculate_climber_odds, build_climb(scene(rules=key))), 3)[0], key)
            for key in RULESETS
        )
        yield f"5,000 ft belayed, {shape}; slowest ruleset ({key})", to_ms(seconds)


def _measure_fall():
    piton_seconds, probabilities = measure_cpu_time(
        partial(get_dice_distribution, FallDice(55, 6, explodes=True), MAX_DAMAGE), 51
    )
    yield "the distribution of 55 exploding d6", to_ms(piton_seconds)
    icepool_seconds, die = measure_cpu_time(partial(icepool_reference.build_fall_damage_die, 100), 1)
    assert_allclose(probabilities, [float(die.probability(total)) for total in range(MAX_DAMAGE + 1)], atol=TOLERANCE)
    yield f"… against icepool's {icepool_seconds:.1f} s", Metric(icepool_seconds / piton_seconds, "×")


def _measure_parties():
    five = build_scene(build_wall(100, dc=15), load_preset_party())
    under_rockfall = build_scene(build_wall(100, dc=15, hazards=(ROCKFALL,)), load_preset_party())
    for work, function, scene in (
        ("best plan, five climbers on 100 ft", find_best_plan, five),
        ("… under a hazard in every round", find_best_plan, under_rockfall),
        ("… under every ruleset, without the hazard", compare_best_plans, five),
        ("best plan, six of level 10 on 410 ft with archers on two pitches", find_best_plan, build_archers_scene()),
        ("… under every ruleset", compare_best_plans, build_archers_scene()),
        ("odds, 12 different climbers on 50 pitches", calculate_climber_odds, build_varied_scene()),
        ("… their best plan", find_best_plan, build_varied_scene()),
        ("odds, 12 identical climbers on 50 pitches", calculate_climber_odds, build_largest_scene()),
        ("… their best plan", find_best_plan, build_largest_scene()),
    ):
        yield work, to_ms(measure_cpu_time(partial(function, build_climb(scene)), 3)[0])


def _measure_rope_team():
    climb = build_climb(build_roped_scene(build_wall(100), FOUR_PROFILES))
    seconds, party = measure_cpu_time(partial(calculate_climber_odds, climb), 3)
    yield "odds, a rope team of four on 100 ft", to_ms(seconds)
    yield "… their widest margin", Metric(100 * max(odds.margin for odds in party), "points")


def _measure_heaviest_jobs():
    weak = [Profile(f"Climber {number}", strength=1, dexterity=20, constitution=30) for number in range(1, 13)]
    tough = [Profile("Giant", dexterity=20, hp=999)]
    for work, job, scene in (
        (
            "odds, 12 roped with Strength 1 on 5,000 ft",
            jobs.build_odds_report,
            build_roped_scene(build_wall(5000), weak),
        ),
        (
            "odds, 999 hit points under a hazard",
            jobs.build_odds_report,
            build_scene(build_wall(5000, hazards=(ROCKFALL,)), tough),
        ),
        ("compare, 12 different climbers on 50 pitches", jobs.build_comparison_report, build_varied_scene()),
    ):
        seconds, _ = measure_cpu_time(partial(_run_until_refused, job, build_climb(scene)), 1)
        yield f"{work}, answered or refused", to_ms(seconds)


def _run_until_refused(job, climb):
    with suppress(WorkLimitError):
        job(climb, False)


def _measure_reports():
    four = build_climb(build_scene(build_wall(100), FOUR_PROFILES))
    roped = build_climb(build_roped_scene(build_wall(100), FOUR_PROFILES))
    twelve = build_climb(build_largest_scene())
    for work, job, climb, runs in (
        ("compare, four climbers, with its chart, warm", jobs.build_comparison_report, four, 7),
        ("odds, four climbers, with advice and chart, warm", jobs.build_odds_report, four, 7),
        ("odds, a rope team of four (simulated), warm", jobs.build_odds_report, roped, 1),
        ("compare, a rope team of four (simulated), warm", jobs.build_comparison_report, roped, 1),
        ("odds, 12 identical climbers on 50 pitches, warm", jobs.build_odds_report, twelve, 1),
    ):
        yield work, to_ms(measure_cpu_time(partial(job, climb, True), runs, cold=False)[0])


def _measure_rendering():
    for name, scene in (
        ("4 climbers, 100 ft", build_scene(build_wall(100), FOUR_PROFILES)),
        ("12, 5,000 ft", build_largest_scene()),
    ):
        *_, (climb, _) = islice(play_rounds(build_climb(scene), RandomDice(Random(0))), 4)
        yield f"wall picture, {name}, cold", to_ms(measure_cpu_time(partial(render_wall, climb), 11)[0])
        seconds, picture = measure_cpu_time(partial(render_wall, climb), 51, cold=False)
        yield "… warm", to_ms(seconds)
        yield "… its size", Metric(len(picture.png) / 1000, "KB")
