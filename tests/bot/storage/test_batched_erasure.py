"""Erasure runs in batches, between which play continues, and compaction removes the bytes that it leaves."""

from random import Random

import pytest

from bot.services.container import Services
from bot.services.permissions import Caller
from bot.storage import anonymizer, erasure
from bot.storage.climbs import ClimbRepository
from bot.storage.erasure import RETENTION_SECONDS, ErasureRepository
from rules import engine
from rules.base import replace
from rules.dice import RandomDice
from rules.events import ActedFor
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.state import Climb, Climber
from tests.support.stored_data import find_traces

USER_ID, GUILD_ID = 812_345_678_901_234_567, 5
TRACES = [USER_ID, "Zebedee"]
STEP_COUNT = 12


def store_climb(db, step_count, scope_id=GUILD_ID):
    climbs = ClimbRepository(db)
    climb = Climb(Route((Pitch(10),)), climbers=(Climber(Profile("Zebedee"), 5, 5, owner_id=USER_ID),))
    with db.atomic():
        record = climbs.create(scope_id, 1, engine.StepResult(climb), 0)
        for _ in range(step_count - 1):
            record = append_step(climbs, record)
    return record.id


def append_step(climbs, record):
    climb = replace(record.climb, seconds=record.climb.seconds + 6)
    return climbs.append_step(record, engine.StepResult(climb, (ActedFor(climb.climbers[0].name),)), 0)


def find_traces_after_compaction(db, tmp_path):
    ErasureRepository(db).compact_database()
    return find_traces(tmp_path / "piton.db", *TRACES)


@pytest.fixture(autouse=True)
def use_small_batches(monkeypatch):
    monkeypatch.setattr(anonymizer, "STEPS_PER_BATCH", 4)
    monkeypatch.setattr(erasure, "MAX_DELETED_CLIMBS", 3)
    monkeypatch.setattr(erasure, "MAX_DELETED_STEPS", 10)


@pytest.mark.parametrize("seed", range(10))
def test_steps_and_undos_between_batches_are_anonymized_too(db, tmp_path, seed):
    climbs, rng, climb_id = ClimbRepository(db), Random(seed), store_climb(db, STEP_COUNT)
    assert find_traces_after_compaction(db, tmp_path) == TRACES
    remaining_counts = [rng.randrange(9) for _ in range(6)]
    for _ in ErasureRepository(db).anonymize_climb(USER_ID, climb_id):
        for _ in range(remaining_counts.pop() if remaining_counts else 0):
            record = climbs.get_by_id(climb_id)
            if rng.random() < 0.3 or not climbs.undo_step(record, 0):
                append_step(climbs, record)
    assert not remaining_counts and find_traces_after_compaction(db, tmp_path) == []
    record = climbs.get_by_id(climb_id)
    while record:
        assert record.climb.climbers[0].name == "Climber 1"
        record = climbs.undo_step(record, 0)


@pytest.mark.parametrize("completed_batch_count", range(1, 5))
def test_an_interrupted_anonymization_is_completed_by_the_next(db, tmp_path, completed_batch_count):
    repository, climb_id = ErasureRepository(db), store_climb(db, STEP_COUNT)
    interrupted_batches = repository.anonymize_climb(USER_ID, climb_id)
    for _ in range(completed_batch_count):
        next(interrupted_batches)
    list(repository.anonymize_climb(USER_ID, repository.find_climb_id(USER_ID)))
    assert find_traces_after_compaction(db, tmp_path) == []


def test_a_purge_deletes_a_bounded_batch_and_stops_if_the_guild_returns(db):
    repository = ErasureRepository(db)
    for step_count in (1, 1, 1, 10, 1, 1, 1, 1):
        store_climb(db, step_count)
    repository.mark_removed([GUILD_ID], 1)
    batches = repository.erase_departed(1 + RETENTION_SECONDS)
    assert [next(batches) or db["climbs"].count for _ in range(2)] == [5, 4]
    repository.mark_present([GUILD_ID])
    assert list(batches) == [] and db["climbs"].count == 4


async def test_no_id_stays_in_the_unused_space_of_a_page(db, tmp_path):
    """With these rows, `secure_delete` and a checkpoint alone leave several ids in the file."""
    rng, services = Random(0), Services(db, RandomDice(Random(0)), lambda: 0)
    user_ids = [rng.randrange(10**17, 10**18) for _ in range(1000)]
    db.execute("PRAGMA synchronous = OFF")
    for user_id in user_ids * 2:
        services.repositories.climbers.create(user_id, GUILD_ID, Profile(f"Climber {rng.random():.9f}"))
    erased_ids = user_ids[:200]
    for user_id in erased_ids:
        await services.privacy.erase_user(Caller(user_id, GUILD_ID, 1, is_server_gm=False, can_manage_server=False))
    assert await services.privacy.compact_database()
    assert find_traces(tmp_path / "piton.db", *erased_ids, user_ids[-1]) == [user_ids[-1]]
    stored = (tmp_path / "piton.db").read_bytes()
    assert [each for each in (*erased_ids, user_ids[-1]) if each.to_bytes(8) in stored] == [user_ids[-1]]
