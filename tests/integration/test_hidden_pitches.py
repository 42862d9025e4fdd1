"""A hidden pitch and its note and hazards are revealed to players only when a climber reaches it."""

import pytest

from tests.support.play_steps import TEN_FOOT_ROLL, create_route, read_log, start_with_party
from tests.support.simcord_harness import get_alt_text, get_text

VISIBLE_PITCH = "20 rock perch"
HARD_HIDDEN_PITCH = """\
30 overhang slippery dc 16 wide pitons 5, 15 hidden | Bats pour out
! Stirges: DC 12 Dex save, 3d4, each round"""
EASY_HIDDEN_PITCH = "30 slope hidden"


@pytest.fixture
async def cave_climb(server, gm):
    await create_route(gm, "Cave", f"{VISIBLE_PITCH}\n{HARD_HIDDEN_PITCH}")
    await start_with_party(server, route="Cave")


async def collect_player_output(server, hidden_pitch):
    """Return all text, images, suggestions and the log available to players before `hidden_pitch` is revealed."""
    gm, ann = server.gm, server.ann
    await create_route(gm, "Cave", f"{VISIBLE_PITCH}\n{hidden_pitch}")
    await start_with_party(server, route="Cave")
    server.script_dice(TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    replies = [
        await gm("climb next"),
        await gm("climb odds"),
        await gm("climb odds", route="Cave"),
        await ann.click_button("Odds"),
        await ann.click_button("More"),
        await ann("climb odds", route="Cave", private=True, piton_every=10),
        await ann("climb odds", rules="3e"),
        await ann("climb compare"),
        await ann("route show", route="Cave"),
        await ann("route list"),
    ]
    reply_contents = [
        (reply.text.replace(str(gm.id), ""), reply.option_labels, get_alt_text(reply.message)) for reply in replies
    ]
    images = [await attachment.read() for reply in replies for attachment in reply.message.attachments]
    suggestions = [
        await ann.get_suggestions(*option)
        for option in (("climb start", "route"), ("gm pitch", "surface"), ("gm hazard", "stop"))
    ]
    errors = [(await ann("gm hazard", stop="Stirges", **options)).error_message for options in ({}, {"pitch": 2})]
    await gm("climb end")
    return reply_contents, images, suggestions, errors, await read_log(ann)


async def test_player_output_is_independent_of_the_hidden_pitch(server):
    assert await collect_player_output(server, HARD_HIDDEN_PITCH) == await collect_player_output(
        server.create_server(), EASY_HIDDEN_PITCH
    )


async def test_players_cannot_export_edit_or_start_a_route_with_hidden_pitches(cave_climb, gm, ann):
    await gm("climb end")
    for command in ("route export", "route edit", "climb start"):
        assert "Cave has secrets" in (await ann(command, route="Cave")).error_message


async def test_changing_a_hidden_pitch_does_not_reveal_it(cave_climb, gm):
    assert "GM changes pitch 2: 30 ft, unknown\n" in (await gm("gm pitch", number=2, dc=18)).text
    assert "overhang, slippery, DC 18" in (await gm("gm pitch", number=2, hidden=False)).text


async def test_changing_a_hidden_pitchs_hazards_does_not_reveal_them(cave_climb, gm, ann):
    assert list(await gm.get_suggestions("gm hazard", "stop")) == ["Stirges"]
    for options in ({"add": "Lava: 9d6", "pitch": 2}, {"stop": "Stirges"}):
        reply = await gm("gm hazard", **options)
        assert "GM changes pitch 2: 30 ft, unknown\n" in reply.text
        output = reply.text + get_alt_text(reply.message) + await read_log(ann)
        assert not any(secret in output for secret in ("Lava", "9d6", "Stirges"))
    assert "Lava" in (await gm("gm pitch", number=2, hidden=False)).text


async def test_players_who_run_a_climb_without_a_gm_cannot_probe_hidden_hazards(cave_climb, server, gm, ann):
    await gm.click_button("Delete my data", (await gm("forget")).message)
    assert server.get_climb_record().climb.gm is None
    assert not await ann.get_suggestions("gm hazard", "stop")
    assert "Known hazards: none" in (await ann("gm hazard", stop="Stirges")).error_message
    for options in ({"stop": "Stirges"}, {"stop": "Lava"}, {"add": "Lava: 9d6"}):
        assert "hidden from you too" in (await ann("gm hazard", pitch=2, **options)).error_message


async def test_a_gm_without_a_climber_sees_hidden_pitches_in_ephemeral_replies(cave_climb, gm):
    assert "Bats pour out" in (await gm("route show", route="Cave")).text
    assert "Hidden pitches are left out" in (await gm("climb odds")).text
    for odds in (await gm.click_button("Odds"), await gm("climb odds", route="Cave", private=True)):
        assert odds.ephemeral and "Hidden" not in odds.text


async def test_several_rounds_stop_at_the_reveal_and_the_note_is_announced(cave_climb, server, gm, ann):
    server.script_dice(*[TEN_FOOT_ROLL] * 4)
    await gm("climb next", rounds=20)
    assert server.get_climb_record().climb.rounds == 2
    assert "Pitch 2: 30 ft, overhang, slippery, DC 16, 2 fixed pitons, to a wide ledge" in get_text(server.get_card())
    assert get_text(server.get_card()).count("Bats pour out") == 1 and "Bats pour out" in await read_log(ann)
