"""Access to a preset's hidden pitches, and to those of a climb whose GM used /forget."""

import pytest

from tests.support.play_steps import create_route, join_as, start_with_party

CHASM = "The Whispering Chasm"
OMISSION_NOTICE = "Hidden pitches are left out"
RESTRICTION_ERROR = "is being climbed in this server"


@pytest.fixture
async def chasm_climb(server):
    await start_with_party(server, route=CHASM)


async def get_private_odds(user):
    return (await user("climb odds", route=CHASM, climber="Bran", private=True)).text


async def forget_user(user):
    await user.click_button("Delete my data", (await user("forget")).message)


@pytest.mark.parametrize("command", ["climb odds", "climb compare"])
async def test_ephemeral_reports_of_an_unused_preset_equal_those_of_an_owned_copy(server, ann, command):
    owner = server.create_server().ann
    await owner("route import", file=await (await owner("route export", route=CHASM)).read_attachment())
    expected = await owner(command, route=CHASM, climber="Bran", private=True)
    actual = await ann(command, route=CHASM, climber="Bran", private=True)
    assert actual.ephemeral and actual.text == expected.text
    assert actual.text != (await ann(command, route=CHASM, climber="Bran")).text


@pytest.mark.parametrize("command", ["climb odds", "climb compare"])
async def test_ephemeral_reports_of_a_running_preset_are_complete_only_for_its_gms(
    chasm_climb, server, gm, ann, command
):
    options = {"route": CHASM, "climber": "Bran"}
    public_text = (await gm(command, **options)).text
    for player in (ann, ann.with_channel(server.create_thread()), server.create_member("cat")):
        assert (await player(command, private=True, **options)).text == public_text
    for authorized_user in (gm, server.admin, server.create_server().add_member(ann)):
        assert (await authorized_user(command, private=True, **options)).text != public_text


@pytest.mark.parametrize("command", ["route edit", "route export", "climb start"])
async def test_only_its_gms_can_copy_or_start_a_running_preset(chasm_climb, server, gm, ann, command):
    assert RESTRICTION_ERROR in (await ann.with_channel(server.create_thread())(command, route=CHASM)).error_message
    assert "fallen bridge" not in (await ann("route show", route=CHASM)).text
    for authorized_user in (gm, server.admin):
        assert "⚠️" not in (await authorized_user.with_channel(server.create_thread())(command, route=CHASM)).text


async def test_the_restriction_follows_end_undo_handover_and_reveal(chasm_climb, gm, ann):
    await gm("climb end")
    assert OMISSION_NOTICE not in await get_private_odds(ann)
    await gm("climb undo")
    assert OMISSION_NOTICE in await get_private_odds(ann)
    await gm("gm handover", to=ann)
    assert OMISSION_NOTICE not in await get_private_odds(ann)
    assert OMISSION_NOTICE in await get_private_odds(gm)
    await ann("gm pitch", number=2, hidden=False)
    assert OMISSION_NOTICE not in await get_private_odds(gm)


async def test_another_routes_hidden_pitch_does_not_restrict_a_preset(server, gm, ann):
    await create_route(gm, "Cave", "20 rock\n30 rough hidden")
    await start_with_party(server, route="Cave")
    assert OMISSION_NOTICE not in await get_private_odds(ann)


async def test_shared_gm_permission_gives_no_access_to_the_running_preset(chasm_climb, server, gm, ann):
    await forget_user(gm)
    assert RESTRICTION_ERROR in (await ann("route export", route=CHASM)).error_message
    assert OMISSION_NOTICE in await get_private_odds(ann)
    assert OMISSION_NOTICE in (await ann.click_button("Odds")).text


@pytest.mark.parametrize("hidden_pitch", ["30 overhang dc 16 hidden", "30 ladder hidden"])
async def test_shared_gm_permission_can_only_reveal_a_hidden_pitch_publicly(server, gm, ann, hidden_pitch):
    await create_route(gm, "Cave", f"20 rock\n{hidden_pitch}")
    await gm("climb start", route="Cave", join=False)
    await join_as(ann, "Ada")
    await forget_user(gm)
    pitch_changes = (
        {"condition": "damp"},
        {"dc": 16},
        {"surface": "ladder"},
        {"rope": False},
        {"hidden": False, "dc": 9},
    )
    for changes in pitch_changes:
        assert "Pitch 2 is hidden from you too" in (await ann("gm pitch", number=2, **changes)).error_message
    assert not (await ann("gm pitch", number=1, condition="damp")).ephemeral
    assert not (await ann("gm pitch", number=2, hidden=False)).ephemeral
    assert not server.get_climb_record().climb.route.get_pitch(2).hidden


async def test_the_start_menu_rejects_a_preset_that_was_started_after_it_opened(server, gm, ann):
    player = ann.with_channel(server.create_thread())
    prompt = await player("climb start", join=False)
    await gm("climb start", route=CHASM, join=False)
    assert RESTRICTION_ERROR in (await player.select_option(prompt, CHASM)).error_message
