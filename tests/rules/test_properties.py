"""Invariants of random action sequences in every ruleset. Any exception other than `UserError` fails the fixture."""

from itertools import islice
from random import Random

import msgspec
import pytest

from bot.formatting.climb_status import (
    format_footer,
    format_roster,
    format_summary,
    format_wall_status,
)
from bot.formatting.next_step import format_turn_status
from bot.formatting.rounds import format_announcements
from bot.formatting.text import count_characters
from rules.actions import Action
from rules.dice import RandomDice, ScriptedDice
from rules.engine import apply_action, is_action_allowed
from rules.engine.context import StepContext
from rules.engine.scene_runner import play_rounds
from rules.engine.state_resolution import resolve_state
from rules.errors import UserError
from rules.events import Event
from rules.rulesets import RULESETS
from rules.state import Climb
from tests.support.random_generators import generate_actions, generate_steps

CLIMB_COUNT, STEP_COUNT = 18, 60


@pytest.fixture(scope="module", params=RULESETS)
def transitions(request):
    return [
        transition
        for seed in range(CLIMB_COUNT)
        for transition in generate_steps(Random(f"{request.param} {seed}"), request.param, STEP_COUNT)
    ]


@pytest.fixture(scope="module")
def steps(transitions):
    return [result for _, _, result in transitions if result]


def iterate_climbers(steps):
    """Yield each climber of each complete step. A suspended one shows a state that is not yet resolved."""
    return ((climb, climber) for climb, _ in steps if not climb.suspension for climber in climb.climbers)


def list_leaf_classes(base):
    """Return the set of classes under `base` that have no subclasses."""
    return {leaf for subclass in base.__subclasses__() for leaf in list_leaf_classes(subclass)} or {base}


def list_mutable_values(value):
    """Return every value nested in `value` that is not a frozen struct, a tuple or an immutable scalar."""
    if isinstance(value, msgspec.Struct) and value.__struct_config__.frozen:
        value = msgspec.structs.astuple(value)
    if isinstance(value, tuple | frozenset):
        return [mutable for item in value for mutable in list_mutable_values(item)]
    return [] if isinstance(value, str | int | float | None) else [value]


def test_the_generator_produces_every_action_type():
    climb, _, _ = next(generate_steps(Random(0), "bones", 1))
    assert {type(action) for action in generate_actions(Random(0), climb)} == list_leaf_classes(Action)


def test_heights_stay_on_the_route_or_in_its_drop(steps):
    for climb, climber in iterate_climbers(steps):
        assert 0 <= climber.position <= climb.route.length
        assert -climb.route.drop <= climb.get_height(climber) <= climb.route.top
        assert not climber.depth_below_foot or climb.get_height(climber) < 0


def test_hit_points_exhaustion_and_pitons_stay_in_range(steps):
    for climb, climber in iterate_climbers(steps):
        assert 0 <= climber.hp <= climber.profile.hp
        assert 0 <= climber.condition.exhaustion <= 6
        assert climber.pitons >= 0
        assert list(climb.pitons) == sorted(set(climb.pitons))


def test_an_unconscious_climber_on_the_wall_hangs_from_a_held_or_tied_off_rope(steps):
    for climb, climber in iterate_climbers(steps):
        if not (climber.is_conscious or climb.is_standing(climber) or climb.list_haulers(climber.name)):
            rope = climb.find_rope(climber.name)
            assert climber.hanging
            assert not rope or any(climb.get_climber(name).is_conscious for name in rope.members)


def test_belayers_and_haulers_are_conscious_and_standing(steps):
    for climb, climber in iterate_climbers(steps):
        if climber.belays or climber.hauls:
            assert (
                climber.is_conscious
                and not climber.depth_below_foot
                and climber.position in climb.route.standing_positions
            )


def test_a_climber_is_on_at_most_one_rope_and_then_in_no_belay(steps):
    for climb, climber in iterate_climbers(steps):
        in_a_belay = bool(climber.belays or climb.list_belayers(climber.name))
        assert sum(rope.members.count(climber.name) for rope in climb.ropes) + in_a_belay <= 1


def test_every_stuck_climber_has_an_obstacle_with_a_reason_and_remedies(steps):
    for _, climber in iterate_climbers(steps):
        if climber.status == "stuck":
            assert climber.obstacle.remedies
            assert climber.obstacle.format_sentence(climber.name).startswith(climber.name)


def test_resolve_state_is_a_no_op_after_every_step(steps):
    for climb in (climb for climb, _ in steps if not climb.suspension):
        context = StepContext(climb, ScriptedDice(()))
        resolve_state(context)
        assert (context.climb, context.events) == (climb, [])


def test_the_generator_produces_both_accepted_and_rejected_actions(transitions, steps):
    assert 0.2 < len(steps) / len(transitions) < 0.8


def test_a_rejected_action_rolls_no_dice(transitions):
    for climb, action, result in transitions:
        if not result:
            with pytest.raises(UserError):  # a roll would raise `DiceExhaustedError`
                apply_action(climb, action, ScriptedDice(()))


def test_state_is_deeply_immutable_so_a_rejected_action_cannot_change_it(steps):
    for climb, _ in steps:
        assert list_mutable_values(climb) == []


def test_is_action_allowed_agrees_with_apply_action(transitions):
    for climb, action, result in transitions:
        assert is_action_allowed(climb, action) == bool(result)


def test_state_and_events_round_trip_through_json(steps):
    decoder = msgspec.json.Decoder(tuple[Climb, tuple[Event, ...]])
    for result in steps:
        assert decoder.decode(msgspec.json.encode(result)) == result


def test_play_rounds_terminates(steps):
    for climb, _ in steps[::50]:
        if not (climb.ended or climb.plan):  # a plan may retry harmless falls up to the round limit
            assert not any(islice(play_rounds(climb, RandomDice(Random(0))), 5_000, 5_001))


def test_every_step_formats_within_the_length_limit(transitions):
    for before, _, result in transitions:
        if result:
            climb, events = result
            assert count_characters(format_announcements(climb, [(before.rounds + 1, events)], 400)) <= 400
            assert all(
                format_text(climb) for format_text in (format_roster, format_wall_status, format_footer, format_summary)
            )
            assert format_turn_status(climb) or not climb.climbers
