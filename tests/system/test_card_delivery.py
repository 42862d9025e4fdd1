"""When card delivery fails, the saved state stays correct and the missed steps are published later."""

import pytest
from discord import Permissions

from tests.support.fake_discord.models import wait_until
from tests.system.environment import slow_test, use_shared_loop

pytestmark = use_shared_loop


async def play_unpublished_round(live_environment, party):
    party.click_next_round().expired = True
    await live_environment.bot.wait_for_log(f"Could not show climb {party.record.id}:")
    assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 0)


@pytest.mark.parametrize("status", [429, 500])
async def test_a_card_that_is_rejected_once_is_sent_again_with_its_picture(live_environment, status):
    party = await live_environment.start_climb()
    fault = live_environment.discord.inject_fault("callback", status)
    card = await party.play_round()
    assert fault.triggered.is_set()
    assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 1)
    assert card.files["picture.png"].startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param({"status": 429, "times": 5}, id="429s"),
        pytest.param({"status": 500, "times": 5}, id="500s", marks=slow_test),
        pytest.param({"status": 403, "code": 50013}, id="forbidden"),
        pytest.param({"disconnect": True}, id="disconnected"),
        pytest.param({"status": 500, "blocked": True}, id="no response", marks=slow_test),
    ],
)
async def test_a_round_that_discord_rejects_is_saved_and_published_later(live_environment, fault):
    party = await live_environment.start_climb()
    live_environment.discord.inject_fault("callback", **fault)
    error_reply = await party.click_next_round().wait_for_reply()
    assert error_reply.ephemeral and "That was saved" in error_reply.text
    await party.play_round()
    assert (party.record.climb.rounds, party.count_announcements(1)) == (1, 1)


async def test_a_card_that_arrived_despite_an_error_stays_usable(live_environment):
    party = await live_environment.start_climb()
    live_environment.discord.inject_fault("callback", disconnect=True, applied=True)
    party.click_next_round()
    await live_environment.bot.wait_for_log(f"Could not show climb {party.record.id}:")
    await party.play_round()
    assert (party.record.climb.rounds, party.count_announcements(2)) == (2, 1)


@pytest.mark.parametrize(
    "send_request",
    [
        pytest.param(lambda party: party.click_next_round(), id="Next round"),
        pytest.param(lambda party: party.players[0].click(party.card, "Roll"), id="Roll"),
        pytest.param(lambda party: party.players[0].run_command("climb status"), id="status"),
    ],
)
async def test_a_round_whose_interaction_expired_is_shown_by_the_next(live_environment, send_request):
    party = await live_environment.start_climb()
    await play_unpublished_round(live_environment, party)
    revision = party.record.revision
    await send_request(party).wait_for_reply()
    assert (party.record.revision, party.count_announcements(1)) == (revision, 1)


async def test_an_undeliverable_error_message_is_dropped(live_environment):
    user, dropped = (
        live_environment.create_user(),
        live_environment.discord.inject_fault("callback", disconnect=True, times=2),
    )
    user.run_command("roll", dice="d20")
    await wait_until(lambda: not dropped.times)
    assert "d20" in (await user.run_command("roll", dice="d20").wait_for_reply()).text


def delete_card(live_environment, party):
    del live_environment.discord.messages[party.card.id]


def archive_thread(live_environment, party):
    live_environment.discord.archived.add(party.gm.channel.id)


@pytest.mark.parametrize("cause_fault", [delete_card, archive_thread])
@pytest.mark.parametrize("label", ["Roll", "Next round"])
@pytest.mark.parametrize("sees_channel", [True, False])
async def test_a_card_that_cannot_be_edited_is_reposted(live_environment, cause_fault, label, sees_channel):
    party = await live_environment.start_climb(thread=True, permissions=Permissions(view_channel=sees_channel))
    old = party.card
    cause_fault(live_environment, party)
    new = await (party.players[0] if label == "Roll" else party.gm).click(old, label).wait_for_reply()
    assert new is party.card is not old
    assert party.count_announcements(1) == 1


async def test_a_party_plays_with_no_permission_at_all(live_environment):
    party = await live_environment.start_climb(permissions=Permissions.none())
    old = party.card
    await party.click_next_round().wait_for_reply()
    await wait_until(lambda: party.count_announcements(1))
    assert not party.card.files
    await wait_until(lambda: not old.custom_ids)


async def test_an_old_card_that_cannot_be_retired_cannot_repeat_its_round(live_environment):
    party = await live_environment.start_climb()
    old, fault = party.card, live_environment.discord.inject_fault("edit_webhook_message", 403, 50001, times=9)
    await party.play_round()
    await fault.triggered.wait()
    assert "nothing has changed" in (await party.gm.click(old, "Next round").wait_for_followup()).text
    assert party.record.climb.rounds == 1
    assert not old.custom_ids and "joins" in old.text
