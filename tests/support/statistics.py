"""Statistical comparison of the exact odds with seeded trials of the engine."""

from math import log, sqrt
from random import Random
from statistics import fmean, pstdev

from rules.dice import RandomDice
from rules.engine.scene_runner import play_rounds
from rules.events import Landed
from rules.odds.exact import calculate_exact_odds

OUTCOMES = ("done", "caught", "fell", "stuck")
# The chance that a correct probability is reported as a mismatch.
FALSE_POSITIVE_RATE = 1e-7
# Fewer samples than this give no usable estimate of their standard deviation.
MIN_SAMPLE_COUNT = 50


def run_trial(climb, name, dice):
    """Play `climb` until the attempt of `name` ends. Return (outcome, round count, climber, `Landed` event or None)."""
    final_climb = climb
    for final_climb, events in play_rounds(climb, dice):
        for event in events:
            if isinstance(event, Landed):
                return "caught" if event.caught else "fell", None, final_climb.get_climber(name), event
        if final_climb.get_climber(name).status != "climbing":
            break
    climber = final_climb.get_climber(name)
    return "done" if climber.status == "done" else "stuck", final_climb.rounds - climb.rounds, climber, None


def is_probability_plausible(probability, samples):
    """Return whether the boolean `samples` are consistent with `probability`, by the Chernoff bound."""
    frequency = fmean(samples)
    if probability in (0, 1):
        return frequency == probability
    pairs = ((frequency, probability), (1 - frequency, 1 - probability))
    divergence = sum(observed * log(observed / expected) for observed, expected in pairs if observed)
    return len(samples) * divergence < -log(FALSE_POSITIVE_RATE)


def is_mean_plausible(mean, samples):
    """Return whether `samples` are consistent with `mean`, as they are if too few of them are nonzero."""
    if sum(map(bool, samples)) < MIN_SAMPLE_COUNT:
        return True
    return abs(fmean(samples) - mean) <= 5.5 * pstdev(samples) / sqrt(len(samples)) + 0.02 * mean


def list_sampling_mismatches(climb, name, trial_count):
    """Return the fields of the exact odds of `name` in `climb` that `trial_count` seeded trials contradict."""
    odds, dice = calculate_exact_odds(climb, climb.get_climber(name)), RandomDice(Random(0))
    trials = [run_trial(climb, name, dice) for _ in range(trial_count)]
    outcomes, _, climbers, landings = zip(*trials, strict=True)
    indicators = {
        **{field: [outcome == field for outcome in outcomes] for field in OUTCOMES},
        "down": [not climber.hp for climber in climbers],
        "dead": [climber.dead for climber in climbers],
        "injured": [bool(landing and landing.injury) for landing in landings],
    }
    measurements = {
        "rounds": [round_count for outcome, round_count, *_ in trials if outcome == "done"],
        "damage": [climber.damage - climb.get_climber(name).damage for climber in climbers],
    }
    return [
        *(
            field
            for field, samples in indicators.items()
            if not is_probability_plausible(getattr(odds, field), samples)
        ),
        *(field for field, samples in measurements.items() if not is_mean_plausible(getattr(odds, field), samples)),
    ]
