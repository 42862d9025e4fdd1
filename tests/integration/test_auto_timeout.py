"""The background task that closes an `auto` round after `auto_hours`."""

import pytest

from bot.storage.climbs import MAX_STEPS_PER_CLIMB
from tests.support.play_steps import get_heights
from tests.support.simcord_harness import get_alt_text, get_buttons, get_text


@pytest.fixture
async def timed_climb(party, gm):
    await gm("gm auto", on=True, hours=2)


async def advance_hours(server, hours):
    await server.advance_time(days=hours / 24)


def get_round_count(server):
    return server.get_climb_record().climb.rounds


async def test_a_round_closes_once_the_hours_have_passed_since_the_last_step(timed_climb, server, ann, bob):
    await advance_hours(server, 1)
    await ann.click_button("Roll")
    old_card_id = server.get_card().id
    await advance_hours(server, 1.75)
    assert get_round_count(server) == 0
    await advance_hours(server, 0.5)
    old_card, card = server.list_public_messages()[-2:]
    assert get_round_count(server) == 1 and all(get_heights(server))
    assert card.id == server.get_card().id and "After 2 hours" in get_text(card) and get_alt_text(card)
    (post,) = (request for request in server.requests if request.path == f"/channels/{server.channel.id}/messages")
    assert set(map(int, post.json["allowed_mentions"]["users"])) == {ann.id, bob.id}
    assert old_card.id == old_card_id and not get_buttons(old_card)
    assert (await bob.click_button("Roll")).changed


async def test_the_timeout_survives_a_restart(timed_climb, server):
    await server.restart_bot()
    await advance_hours(server, 2.25)
    assert get_round_count(server) == 1


@pytest.mark.parametrize(
    ("command", "options"), [("gm auto", {"on": False}), ("gm auto", {"on": True, "hours": 0}), ("climb end", {})]
)
async def test_no_round_closes_without_a_running_timeout(timed_climb, server, gm, command, options):
    await gm(command, **options)
    revision = server.get_climb_record().revision
    await advance_hours(server, 5)
    assert server.get_climb_record().revision == revision


async def test_a_climb_in_which_no_one_can_move_is_left_unchanged(timed_climb, server, gm):
    for name in ("Ada", "Bo"):
        await gm("gm set", climber=name, height=60)
    revision = server.get_climb_record().revision
    await advance_hours(server, 5)
    assert server.get_climb_record().revision == revision


async def test_a_climb_at_its_step_limit_is_skipped_without_an_error(timed_climb, server):
    server.bot.services.db.execute("UPDATE climbs SET revision = ?", (MAX_STEPS_PER_CLIMB,))
    await advance_hours(server, 2.25)
    assert get_round_count(server) == 0 and not server.logged_errors


async def test_the_next_card_announces_a_round_whose_post_failed(timed_climb, server, gm):
    for _ in range(2):  # with the image, then without
        server.fail_next_request("POST", "/channels/*/messages", 403)
    await advance_hours(server, 2.25)
    record = server.get_climb_record()
    assert record.climb.rounds == 1 and record.published_revision < record.revision
    assert "Round 1" in (await gm("climb status")).text
