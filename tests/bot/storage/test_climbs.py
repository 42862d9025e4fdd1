"""Steps are stored compactly and without loss."""

import string
from random import Random

import msgspec
import pytest

from bot.storage.climbs import ClimbRepository
from bot.storage.fragments import FragmentStore
from rules import limits
from rules.actions import End, Join, NextRound, Roll
from rules.dice import RandomDice
from rules.engine import StepResult, apply_action, start_climb
from rules.engine.queries import list_pending_climbers
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from rules.state import Climb
from tests.support.random_generators import generate_steps


def generate_long_climb(pitch_height, *, players_roll):
    """Yield the steps of five climbers on 50 pitches, each with a random note of the maximum length."""
    rng = Random(0)
    dice = RandomDice(rng)
    notes = ("".join(rng.choices(string.ascii_lowercase + " ", k=limits.MAX_NOTE_LENGTH)) for _ in range(50))
    route = Route(tuple(Pitch(pitch_height, dc=10, ledge="wide", note=note) for note in notes))
    step = start_climb(route, "bones", RuleOptions(), gm=rng.getrandbits(60))
    for index, name in enumerate(("Adalind", "Borgrim", "Cyrelle", "Dimitri", "Evander"), start=1):
        profile = Profile(name, level=5, strength=14, dexterity=18, constitution=14, hp=900, athletics="trained")
        step = step.append_step(apply_action(step.climb, Join(profile, rng.getrandbits(60), index), dice))
    yield step
    while any(climber.status == "climbing" for climber in step.climb.climbers):
        pending = list_pending_climbers(step.climb) if players_roll else ()
        yield (step := apply_action(step.climb, Roll(pending[0].name) if pending else NextRound(), dice))


def measure_bytes_per_step(db, steps):
    """Store `steps` as one climb, and return the growth of the database for each, and the last record."""
    climbs = ClimbRepository(db)
    sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    (size_before,) = db.execute(sql).fetchone()
    with db.atomic():
        record = climbs.create(10, 100, next(steps), 0)
        for step in steps:
            record = climbs.append_step(record, step, 0)
    return (db.execute(sql).fetchone()[0] - size_before) / record.revision, record


@pytest.mark.parametrize(("pitch_height", "players_roll"), [(20, True), (100, False)])
def test_a_step_of_a_large_climb_takes_at_most_600_bytes(db, pitch_height, players_roll):
    size, record = measure_bytes_per_step(db, generate_long_climb(pitch_height, players_roll=players_roll))
    assert not any(pitch.note for pitch in record.climb.route.pitches)
    assert size <= 600


@pytest.mark.parametrize("rules", RULESETS)
def test_load_and_undo_restore_each_state_exactly(db, rules):
    climbs = ClimbRepository(db)
    played = [(climb, step) for climb, _, step in generate_steps(Random(rules), rules, 60) if step]
    assert len(played) > 3
    record = climbs.create(10, 100, StepResult(played[0][0], ()), 0)
    for _, step in played:
        record = climbs.append_step(record, step, 0)
        assert climbs.get_by_id(record.id) == record
    assert [step.events for step in climbs.list_steps(record, 2)] == [step.events for _, step in played]
    for expected_climb, _ in reversed(played):
        record = climbs.undo_step(record, 0)
        assert record.climb == climbs.find_latest(100).climb == expected_climb
    assert climbs.undo_step(record, 0) is None


def test_list_running_follows_an_end_and_its_undo(db):
    climbs = ClimbRepository(db)
    record = climbs.create(10, 100, start_climb(Route((Pitch(10),)), "bones", RuleOptions()), 0)
    record = climbs.append_step(record, apply_action(record.climb, End(), RandomDice(Random(0))), 0)
    assert climbs.list_running(10) == []
    record = climbs.undo_step(record, 0)
    assert climbs.list_running(10) == [record]


def test_a_nested_state_shares_the_fragments_of_its_parent(db):
    record = ClimbRepository(db).create(10, 100, next(generate_long_climb(20, players_roll=True)), 0)
    fragments, fragment_count = FragmentStore(db, record.id), db["fragments"].count
    state = msgspec.to_builtins(record.climb)
    nested_state = {**state, "suspended": {"before": state}}
    packed = fragments.pack(nested_state)
    assert len(packed) < 400 and db["fragments"].count == fragment_count
    assert fragments.unpack(packed) == msgspec.json.encode(nested_state)


def test_text_that_looks_like_a_reference_stays_text(db):
    climbs = ClimbRepository(db)
    step = StepResult(Climb(Route((Pitch(10, note="\x001\x00"),), "\x001\x00")), ())
    record = climbs.append_step(climbs.create(10, 100, step, 0), step, 0)
    assert climbs.undo_step(record, 0).climb == step.climb
