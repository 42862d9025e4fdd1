"""A database written by any release opens with all its data."""

import gzip
import json
from contextlib import closing
from importlib.metadata import version

import pytest

from bot.formatting.log import format_log
from bot.storage.database import open_database
from rules.actions import AnswerPrompt, End
from tests.compatibility import party_scene
from tests.compatibility.party_scene import PARTY_GM
from tests.compatibility.record_fixture import FIXTURE_DIRECTORY, GM, build_services, read_visible_data

RELEASES = sorted(path.name.removesuffix(".db.gz") for path in FIXTURE_DIRECTORY.glob("*[0-9].db.gz"))
for_party_releases = pytest.mark.parametrize("release", [release for release in RELEASES if release != "0.1.0"])


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture
def services(release, tmp_path):
    (tmp_path / "piton.db").write_bytes(gzip.decompress((FIXTURE_DIRECTORY / f"{release}.db.gz").read_bytes()))
    with closing(open_database(tmp_path / "piton.db")) as db:
        yield build_services(db)


def test_this_release_has_its_fixture():
    assert version("piton-bot") in RELEASES


def test_everything_reads_as_it_did_when_written(services, release):
    expected = json.loads(gzip.decompress((FIXTURE_DIRECTORY / f"{release}-visible.json.gz").read_bytes()))
    assert read_visible_data(services) == expected


async def test_every_climb_can_be_logged_played_on_and_undone_to_its_start(services):
    channels = [channel for (channel,) in services.db.execute("SELECT channel_id FROM climbs")]
    assert channels
    for caller in (GM._replace(channel_id=channel) for channel in channels):
        record = services.climbs.get_latest(caller)
        assert "### Round" in format_log(
            record.climb, ((each.round, each.events) for each in services.climbs.list_steps(record, 1))
        )
        if not record.climb.ended:
            record = await services.climbs.apply_action(caller, End())
        while record.head > 1:
            record = await services.climbs.undo_step(caller)
        assert (record.climb.rounds, record.climb.ended) == (0, False)


@for_party_releases
def test_plans_effects_house_rules_and_hazards_are_kept(services):
    climb = services.climbs.get_latest(PARTY_GM).climb
    assert (climb.route, climb.options, climb.plan) == (party_scene.ROUTE, party_scene.OPTIONS, party_scene.PLAN)
    assert party_scene.EFFECT in climb.get_climber("Wren").condition.effects
    assert services.settings.get_settings(PARTY_GM.scope_id) == party_scene.SETTINGS
    saved = services.repositories.climbers.list_by_owner(PARTY_GM.user_id)
    assert tuple(record.profile for record in saved) == party_scene.PROFILES
    assert [record.beyond_id for record in saved] == [None, party_scene.BEYOND_ID]


@for_party_releases
@pytest.mark.parametrize("uses_feather_fall", [True, False])
async def test_suspended_step_resumes_and_applies_its_queue(services, uses_feather_fall):
    hp_before = services.climbs.get_latest(PARTY_GM).climb.get_climber("Ada").hp
    climb = (await services.climbs.apply_action(PARTY_GM, AnswerPrompt("Wren", int(uses_feather_fall)))).climb
    ada, wren = climb.climbers
    assert (climb.suspension, climb.get_height(ada), ada.hp == hp_before) == (None, 0, uses_feather_fall)
    assert wren.skips_rests


@for_party_releases
@pytest.mark.parametrize("expected", party_scene.DRAFTS, ids=lambda draft: type(draft).__name__)
def test_drafts_are_kept(services, expected):
    sql = "SELECT id FROM drafts WHERE user_id = ? ORDER BY id"
    (draft_id,) = services.db.execute(sql, (PARTY_GM.user_id,)).fetchall()[party_scene.DRAFTS.index(expected)]
    assert services.repositories.drafts.load(PARTY_GM.user_id, PARTY_GM.scope_id, draft_id, type(expected)) == expected
