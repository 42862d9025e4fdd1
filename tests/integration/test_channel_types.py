"""Climbs in threads, forum posts, DMs, restricted channels and on several shards."""

import discord
import pytest

from tests.support.play_steps import TEN_FOOT_ROLL, get_heights, save_climber
from tests.support.simcord_harness import get_alt_text, get_buttons, get_text, run_simulated_server


async def play_solo_climb(user):
    """Complete a 20 ft climb as `user` by clicking buttons, and return the text of the final card."""
    user.server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await user("climb start", height=20, dc=15)
    await user.click_button("Roll")
    await user.click_button("Next round")
    await user.click_button("Next round")
    await user.click_button("End climb")
    return get_text(user.server.get_card(user.channel))


@pytest.mark.parametrize("in_forum", [False, True], ids=["thread", "forum post"])
async def test_a_thread_has_a_climb_of_its_own(party, server, ann, in_forum):
    assert "Ada made it" in await play_solo_climb(ann.with_channel(server.create_thread(in_forum=in_forum)))
    assert get_heights(server) == [0, 0]


async def test_a_dm_has_its_own_climb_and_settings(server, ann):
    save_climber(ann, "Ada")
    dm_user = server.open_dm(ann)
    assert "Ada made it" in await play_solo_climb(dm_user)
    await dm_user("settings", rules="bx")
    assert "B/X" in (await dm_user("rules")).text and "B/X" not in (await ann("rules")).text


async def test_play_needs_no_channel_permission(server, ann):
    save_climber(ann, "Ada")
    channel = server.create_restricted_channel(*dict(discord.Permissions.text()).keys(), "view_channel")
    request_count = len(server.requests)
    assert "Ada made it" in await play_solo_climb(ann.with_channel(channel))
    assert all(request.path.startswith(("/interactions", "/webhooks")) for request in server.requests[request_count:])
    assert [list(get_buttons(message)) for message in server.list_public_messages(channel) if get_buttons(message)] == [
        ["Keep", "Log"]
    ]


async def test_without_attach_files_images_are_omitted_and_file_commands_are_rejected(server, ann):
    save_climber(ann, "Ada")
    ann = ann.with_channel(server.create_restricted_channel("attach_files"))
    for reply in (await ann("climb start", dc=15), await ann("climb odds")):
        assert "Ada" in reply.text and not (get_alt_text(reply.message) or reply.message.attachments)
    for command in ("climb log", "climber export"):
        assert "Attach Files" in (await ann(command)).error_message


async def test_climbs_work_on_every_shard(tmp_path):
    async with run_simulated_server(tmp_path / "piton.db", shards=3) as first_server:
        for shard_id in range(3):
            server = first_server.create_server(shard_id=shard_id)
            await server.wait_until_idle()
            save_climber(server.ann, "Ada")
            assert (server.guild.id >> 22) % 3 == shard_id
            assert "Ada made it" in await play_solo_climb(server.ann)
