"""/gm hit and /gm hazard."""

import pytest

from tests.support.play_steps import TEN_FOOT_ROLL, create_route, start_with_party

ROCKFALL = "Rockfall: DC 13 Dex save, 2d6, half, each round"


def list_hit_points(server):
    return [climber.hp for climber in server.get_climb_record().climb.climbers]


def list_hazard_names(server):
    return [[hazard.name for hazard in pitch.hazards] for pitch in server.get_climb_record().climb.route.pitches]


async def test_hit_takes_names_numbers_or_all(party, server, gm):
    await gm("gm npc", name="Tom and Jo", hp=30)
    expected_damage = {
        "ALL": [1, 1, 1],
        "ada, Bo": [1, 1, 0],
        "1 3": [1, 0, 1],
        "Bo and 2 & Ada,": [1, 1, 0],
        "tom and jo": [0, 0, 1],
    }
    for targets, expected in expected_damage.items():
        before = list_hit_points(server)
        assert len((await gm("gm hit", climber=targets, damage=1)).messages) == 1
        assert [old - new for old, new in zip(before, list_hit_points(server), strict=True)] == expected, targets
    assert list(await gm.get_suggestions("gm hit", "climber", "Ada, ")) == ["Ada, Bo", "Ada, Tom and Jo"]


async def test_hit_rolls_a_save_for_half_and_announces_the_label(party, server, gm):
    server.script_dice(20, 3, 3, 1, 3, 3)
    assert "piercing" in (await gm("gm hit", climber="all", damage="2d6+2 piercing", save="dex 13", half=True)).text
    assert list_hit_points(server) == [26, 22]


@pytest.mark.parametrize(("damage", "expected_hp"), [("1d6+1d4", 25), ("2d6kh1*2", 24), ("1d6+1d4-9", 30)])
async def test_hit_takes_any_expression(party, server, gm, damage, expected_hp):
    server.script_dice(3, 2)
    await gm("gm hit", climber="Ada", damage=damage)
    assert server.get_climber("Ada").hp == expected_hp


async def test_the_largest_damage_is_stored(party, server, gm):
    await gm("gm hit", climber="Ada", damage="999999*999999")
    await server.restart_bot()
    assert server.get_climber("Ada").dead


async def test_an_invalid_hit_names_the_cause(party, gm):
    for options, expected in (
        ({"damage": "-3"}, "cannot be negative"),
        ({"damage": "2-5 cold"}, "cannot be negative"),
        ({"damage": "3#1d6"}, "one total"),
        ({"half": True}, "half needs a save"),
        ({"save": "wis 13"}, "str, dex or con"),
        ({"climber": "Ada, Zed"}, "Zed is not on this climb"),
        ({"climber": ","}, "Name a climber"),
    ):
        assert expected in (await gm("gm hit", **{"climber": "Ada", "damage": "1"} | options)).error_message


async def test_a_hazard_strikes_until_it_is_stopped(party, server, gm):
    assert f"GM adds a hazard to pitch 1 · {ROCKFALL}" in (await gm("gm hazard", add=ROCKFALL)).text
    server.script_dice(*[20, 2, 2, TEN_FOOT_ROLL] * 2, TEN_FOOT_ROLL, TEN_FOOT_ROLL)
    await gm("climb next")
    assert "Known hazards: Rockfall on pitch 1" in (await gm("gm hazard", stop="Archers")).error_message
    assert "GM stops Rockfall on pitch 1" in (await gm("gm hazard", stop="rockfall")).text
    await gm("climb next")
    assert list_hit_points(server) == [28, 28]


async def test_exactly_one_of_add_and_stop_is_required(party, gm):
    for options in ({}, {"add": ROCKFALL, "stop": "Rockfall"}):
        assert "either add or stop" in (await gm("gm hazard", **options)).error_message


async def test_the_pitch_defaults_to_the_partys_or_the_hazards(server, gm):
    await create_route(gm, "Steps", "20 rock perch\n30 rock")
    await start_with_party(server, route="Steps")
    await gm("gm set", climber="Bo", height=30)
    assert "could be pitch 1 or 2" in (await gm("gm hazard", add=ROCKFALL)).error_message
    await gm("gm set", climber="Ada", height=25)
    await gm("gm hazard", add=ROCKFALL)
    await gm("gm hazard", add="Archers: 1d6", pitch=1)
    assert list_hazard_names(server) == [["Archers"], ["Rockfall"]]
    await gm("gm hazard", stop="Archers")
    assert list_hazard_names(server) == [[], ["Rockfall"]]
    assert "no pitch 3" in (await gm("gm hazard", add=ROCKFALL, pitch=3)).error_message
