"""From the position at which a climber comes off to the length of the fall, with pitons and belayers counted."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rules.damage import STEP_FEET
from rules.engine import belaying, pitons
from rules.engine.belaying import Protection
from rules.odds.damage_distribution import Probabilities
from rules.odds.enumeration import calculate_pass_chance, enumerate_outcomes
from rules.odds.work_budget import charge_work
from rules.rulesets.base import Ruleset
from rules.state import Climb, Climber

Integers = NDArray[np.int_]

# Once a fall gets past the anchors so far with less than this probability, the rest cannot change a float.
NEGLIGIBLE_PROBABILITY = 1e-16


class FallBranch(NamedTuple):
    """One way in which a fall can end. Each array has an entry for each position at which it could begin."""

    is_caught: bool
    probabilities: Probabilities
    step_counts: Integers


def list_fall_branches(
    climb: Climb, climber: Climber, protection: Protection | None, positions: Integers
) -> list[FallBranch]:
    """Return how a fall of `climber` from each of `positions` ends under `protection`. The free fall is last."""
    route = climb.route
    heights = np.interp(positions, route.pitch_boundaries, route.boundary_heights).round().astype(int)
    pitch_indexes = np.searchsorted(route.pitch_boundaries, positions, "right" if climber.heading > 0 else "left") - 1
    floor_heights = np.array(route.floor_heights)[pitch_indexes]
    branches = []
    free, still_falling = np.zeros(len(positions)), np.ones(len(positions))
    if protection:
        # A hold depends on the holder alone, so every plan with this holder shares the list.
        hold_chances = _list_hold_chances(Climb(route, climb.rules, climb.options), protection)
        passed_pitons = _iterate_passed_pitons(climb, climber, positions)
        for anchor in belaying.iterate_anchors(
            climb.ruleset, protection, positions, heights, floor_heights, passed_pitons
        ):
            charge_work(30 + len(positions) / 20)
            tested = still_falling * anchor.is_usable
            if tested.max(initial=0) < NEGLIGIBLE_PROBABILITY:
                if anchor.die_sides:
                    break
                continue
            anchor_chance = _calculate_anchor_chance(climb.ruleset, anchor.die_sides)
            still_falling = still_falling - tested * anchor_chance
            feet = np.where(anchor.is_usable, heights - anchor.hang_height, 0)
            dc_offsets = protection.calculate_dc(feet) - protection.calculate_dc(0)
            held = hold_chances[np.minimum(dc_offsets, len(hold_chances) - 1)]
            free += tested * anchor_chance * (1 - held)
            branches.append(FallBranch(True, tested * anchor_chance * held, feet // STEP_FEET))
    return [*branches, FallBranch(False, free + still_falling, (heights - floor_heights) // STEP_FEET)]


def calculate_hold_chance(climb: Climb, protection: Protection, dc: int) -> float:
    return calculate_pass_chance(partial(protection.roll_hold, climb, dc))


@lru_cache(maxsize=64)
def _list_hold_chances(climb: Climb, protection: Protection) -> Probabilities:
    """Return the probability that the rope is held at each DC from the lowest. The last holds for all higher DCs."""
    chances = [calculate_hold_chance(climb, protection, protection.calculate_dc(0))]
    while protection.holder and chances[-1]:
        chances.append(calculate_hold_chance(climb, protection, protection.calculate_dc(0) + len(chances)))
    return np.array(chances)


@lru_cache(maxsize=256)
def _calculate_anchor_chance(ruleset: Ruleset, die_sides: int) -> float:
    outcomes = enumerate_outcomes(partial(belaying.roll_anchor, ruleset, die_sides))
    return sum(probability for (_, holds), probability in outcomes if holds)


def _iterate_passed_pitons(climb: Climb, climber: Climber, positions: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Yield the position and height of the nearest piton behind each of `positions`, then of the next, and so on."""
    route = climb.route
    ordered = pitons.list_ordered_positions(climb, climber, climber.position, route.length)
    # The first entry stands for no piton: it is out of every reach.
    piton_positions = np.array([belaying.NO_TOP_ROPE, *sorted((*climb.pitons, *ordered))])
    piton_heights = np.interp(piton_positions, route.pitch_boundaries, route.boundary_heights).round().astype(int)
    nearest = np.searchsorted(piton_positions, positions, "right") - 1
    for tried_count in range(len(piton_positions) - 1):
        indexes = np.maximum(nearest - tried_count, 0)
        yield piton_positions[indexes], piton_heights[indexes]
