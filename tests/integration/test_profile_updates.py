"""Applying an edit of a saved climber to its copy on a running climb."""

import pytest

from tests.support.play_steps import join_as, read_log, save_climber
from tests.support.simcord_harness import get_buttons

UPDATE_LABEL = "Update on the wall"


async def edit_by_command(user):
    return await user("climber edit", field="dex", value="18")


async def edit_by_basics_modal(user):
    modal = await user.click_button("Edit", (await user("climber show")).message)
    return await user.submit_modal(modal, name="Ada", scores="16 18 14")


async def edit_by_details_modal(user):
    modal = await user.click_button("Gear and details", (await user("climber show")).message)
    return await user.submit_modal(modal, weight="150")


async def edit_by_import(user):
    return await user("climber import", file=("ada.toml", b'[[climbers]]\nname = "Ada"\ndex = 18\nhp = 30'))


@pytest.mark.parametrize("edit_climber", [edit_by_command, edit_by_basics_modal, edit_by_details_modal, edit_by_import])
async def test_every_kind_of_edit_offers_a_public_update(party, server, gm, ann, edit_climber):
    await gm("gm hit", climber="Ada", damage="4")
    original = server.get_climber("Ada").profile
    profile_reply = await edit_climber(ann)
    assert server.get_climber("Ada").profile == original != server.get_saved_profiles(ann)["Ada"]
    announcement = await ann.click_button(UPDATE_LABEL, profile_reply.message)
    assert not announcement.ephemeral and announcement.message.id == server.get_climb_record().message_id
    assert (server.get_climber("Ada").profile, server.get_climber("Ada").hp) == (
        server.get_saved_profiles(ann)["Ada"],
        26,
    )
    assert (await ann.click_button(UPDATE_LABEL, profile_reply.message)).error_message
    await gm("climb undo")
    assert server.get_climber("Ada").profile == original


async def test_an_update_frees_a_stuck_climber_who_joined_under_a_numbered_name(party, server):
    other_player = server.create_member("cat")
    await join_as(other_player, "Ada", dexterity=8)
    assert server.get_climber("Ada 2").status == "stuck"
    log_before = await read_log(other_player)
    await other_player.click_button(UPDATE_LABEL, (await edit_by_command(other_player)).message)
    assert (await read_log(other_player)).count("Ada 2") > log_before.count("Ada 2")
    assert (server.get_climber("Ada 2").status, server.get_climber("Ada").profile.dexterity) == ("climbing", 16)


async def test_no_update_is_offered_without_an_outdated_copy_in_the_channel(party, server, gm, ann):
    assert UPDATE_LABEL not in get_buttons((await ann("climber show")).message)
    assert UPDATE_LABEL not in get_buttons((await edit_by_command(ann.with_channel(server.create_thread()))).message)
    assert UPDATE_LABEL in get_buttons((await ann("climber show")).message)
    save_climber(ann, "Ash")
    assert UPDATE_LABEL not in get_buttons((await edit_by_command(ann)).message)
    await gm("climb end")
    assert UPDATE_LABEL not in get_buttons((await ann("climber show", climber="Ada")).message)


async def test_a_stale_update_button_is_rejected(party, gm, ann):
    profile_reply = await edit_by_command(ann)
    await ann("climb leave")
    assert "no longer on this climb" in (await ann.click_button(UPDATE_LABEL, profile_reply.message)).error_message
    await gm("climb end")
    await ann("climb start", dc=10)
    assert "another climb" in (await ann.click_button(UPDATE_LABEL, profile_reply.message)).error_message
