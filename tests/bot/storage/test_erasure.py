"""Erasure finds personal data by type, in new and migrated databases."""

import json
from contextlib import closing
from random import Random

import msgspec
import pytest

from bot.services.container import Services
from bot.services.permissions import Caller
from bot.storage.climbs import ClimbRepository
from bot.storage.database import open_database
from bot.storage.personal_data import anonymize, collect_user_ids, list_climbs
from rules.actions import TransferGm
from rules.base import ClimberName, FrozenStruct, UserId
from rules.dice import RandomDice
from rules.events import Undone
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.rulesets import RULESETS
from rules.state import Climb, Climber
from tests.support.random_generators import generate_steps
from tests.support.stored_data import FIXTURE_DIRECTORY, extract_fixture, find_traces


class NestingStruct(FrozenStruct):
    climb: Climb | None
    scores: dict[ClimberName, int]
    asked_id: UserId | None
    answering_id: UserId | None
    label: str


def test_a_new_struct_is_anonymized_by_its_marker_types():
    route = Route((Pitch(10),), "Ada")
    ada, bo = Climber(Profile("Ada"), 5, 5, owner_id=7, saved_climber_id=3), Climber(Profile("Bo"), 5, 5, owner_id=8)
    value = NestingStruct(Climb(route, climbers=(ada, bo), departed=(ada,), gm=7), {"Ada": 1}, 7, 9, "Ada")
    expected_climb = Climb(route, climbers=(Climber(Profile("X"), 5, 5), bo))
    assert anonymize(value, 7, {"Ada": "X"}) == NestingStruct(expected_climb, {"X": 1}, None, 9, "Ada")
    assert (collect_user_ids(value), list_climbs(value)) == ({7, 8, 9}, [value.climb])


def test_a_user_name_is_erased_with_its_id_only():
    events = (Undone((TransferGm(7, "ann"), TransferGm(8, "bob"))),)
    assert anonymize(events, 7, {}) == (Undone((TransferGm(None), TransferGm(8, "bob"))),)


@pytest.mark.parametrize("rules", RULESETS)
def test_every_climber_name_field_has_its_marker(rules):
    steps = [step for _, _, step in generate_steps(Random(rules), rules, 150) if step]
    aliases = {climber.name: "X" for step in steps for climber in step.climb.climbers}
    assert aliases
    encoded = msgspec.json.encode(anonymize(tuple(steps), 1, aliases)).decode()
    assert [name for name in aliases if f'"{name}"' in encoded] == []


@pytest.mark.parametrize(("user", "names"), [("ann", ["Ada"]), ("admin", ["Cy", "Di", "Eve"]), ("gm", [])])
async def test_erasure_leaves_no_trace_in_a_migrated_database(tmp_path, user, names):
    user_id = json.loads((FIXTURE_DIRECTORY / "0.1.0-open.json").read_text())[user]
    traces = [user_id, *(f'"{name}"' for name in names)]
    path = extract_fixture("0.1.0-open", tmp_path)
    with closing(open_database(path)) as db:
        assert find_traces(path, *traces) == traces
        privacy = Services(db, RandomDice(Random(0)), lambda: 0).privacy
        await privacy.erase_user(Caller(user_id, -user_id, 1, is_server_gm=True, can_manage_server=True))
        assert await privacy.compact_database()
        assert find_traces(path, *traces, '"Fay"') == ['"Fay"']
        climbs = ClimbRepository(db)
        record = climbs.get_by_id(1)
        while undone := climbs.undo_step(record, 0):
            record = undone
        assert record.head == 1
