"""The summary, Keep, and the log."""

import pytest

from tests.support.play_steps import FALL_ROLLS, TEN_FOOT_ROLL, read_log
from tests.support.simcord_harness import get_buttons, get_text


@pytest.fixture
async def ended_climb(party, server, gm, ann):
    """End a climb in which Bo finished, and Ada used 1 piton, took 5 damage and gained 1 exhaustion."""
    await ann("climb piton", piton_every=10)
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL, *FALL_ROLLS, 5, TEN_FOOT_ROLL)
    await gm("climb next", rounds=2)
    await gm("gm set", climber="Bo", height=60)
    await gm("gm set", climber="Ada", exhaustion=1)
    await gm("climb end")


def get_losses(profile):
    return profile.hp_left, profile.exhaustion, profile.pitons_left


async def test_the_summary_lists_each_climbers_outcome_and_losses(ended_climb, server):
    summary = get_text(server.get_card())
    assert "1 of 2 made it · 2 rounds in 12 s · 1 fall · 5 damage" in summary
    assert "Ada ended at 0 ft · 1 fall · 5 damage · +1 exhaustion · used 1 piton\nBo made it\n" in summary


async def test_only_its_owners_keep_modifies_a_saved_climber(ended_climb, server, gm, ann, bob):
    assert "Only an owner" in (await gm.click_button("Keep")).error_message
    await bob.click_button("Keep")
    assert get_losses(server.get_saved_profiles(ann)["Ada"]) == (30, 0, 10)
    keep_reply = await ann.click_button("Keep")
    assert keep_reply.ephemeral and "Ada: 25/30 hp · exhaustion 1 · 9/10 pitons" in keep_reply.text
    assert get_losses(server.get_saved_profiles(ann)["Ada"]) == (25, 1, 9)


async def test_keeping_twice_counts_the_losses_once(ended_climb, server, gm, ann):
    await ann.click_button("Keep")
    assert not (await ann.click_button("Keep")).changed
    keep_id = get_buttons(server.get_card())["Keep"]
    await gm("climb undo")
    assert "has not ended" in (await ann.send_custom_id(keep_id)).error_message
    await gm("gm hit", climber="Ada", damage="2")
    await gm("climb end")
    await ann.click_button("Keep")
    assert get_losses(server.get_saved_profiles(ann)["Ada"]) == (23, 1, 9)


async def test_kept_losses_persist_until_the_climber_rests(ended_climb, server, ann):
    await ann.click_button("Keep")
    assert "25/30 hp · exhaustion 1" in (await ann("climb start", dc=10)).text
    assert "30/30 hp · exhaustion 0 · 10/10 pitons" in (await ann("climber rest")).text
    assert get_losses(server.get_saved_profiles(ann)["Ada"]) == (30, 0, 10)


async def test_a_climber_kept_at_no_hit_points_must_rest_before_joining(party, gm, ann):
    await gm("gm set", climber="Ada", hp=0)
    await gm("climb end")
    await ann.click_button("Keep")
    await gm("climb start", dc=10, join=False)
    assert "/climber rest" in (await ann.click_button("Join")).error_message


async def test_an_ended_climb_rejects_actions(ended_climb, ann):
    assert "This climb has ended" in (await ann("climb roll")).error_message


async def test_the_log_has_every_die_roll_gm_action_and_undo(ended_climb, gm, ann):
    await gm("climb undo")
    log_text = await read_log(ann)
    for line in ("### Round 2", "second save d20 (1) + 3 DEX = 4 vs 7", "1d6! (5)", "GM sets **Bo**", "GM takes back"):
        assert line in log_text


async def test_the_log_button_sends_an_ephemeral_file(ended_climb, ann):
    reply = await ann.click_button("Log")
    filename, content = await reply.read_attachment()
    assert reply.ephemeral and filename == "climb-1.md" and b"## Summary" in content


async def test_a_past_climbs_log_is_offered_only_in_its_own_channel(ended_climb, server, gm, ann):
    await gm("climb start", height=25, dc=10, join=False)
    latest_id, previous_id = (await ann.get_suggestions("climb log", "climb")).values()
    assert (await read_log(ann, climb=latest_id)).startswith("# 25 ft wall")
    assert (await read_log(ann, climb=previous_id)).startswith("# 60 ft wall")
    assert (
        "no such climb"
        in (await ann.with_channel(server.create_thread())("climb log", climb=previous_id)).error_message
    )
    assert "no such climb" in (await ann("climb log", climb="yesterday")).error_message
