"""Input that exceeds a limit is rejected with an error message that states the limit."""

import pytest
from simcord.backend.errors import OptionError

from rules.route import Pitch, Route
from rules.scene import Scene
from tests.support.play_steps import create_route, save_climber


async def test_a_route_is_at_most_5000_feet(gm):
    assert "at most 5,000 ft" in (await create_route(gm, "Crag", "5000 rock\n1 rock")).error_message
    assert "A 5,000 ft fall" in (await gm("fall", feet=5000)).text


async def test_a_route_has_at_most_50_pitches(gm):
    assert "at most 50 pitches" in (await create_route(gm, "Crag", "10 rock\n" * 51)).error_message
    assert "50 pitches" in (await create_route(gm, "Crag", "10 rock\n" * 50)).text


async def test_a_climb_has_at_most_12_climbers(party, server, gm):
    for index in range(10):
        await gm("gm npc", name=f"Guard {index}")
    other_player = server.create_member("cat")
    assert (
        "at most 12 climbers"
        in (await other_player.select_option(await other_player.click_button("Join"), "")).error_message
    )


async def test_a_user_has_at_most_50_climbers(ann):
    for index in range(50):
        save_climber(ann, f"Ada {index}")
    assert "50 climbers" in (await ann("climber create", name="Bo")).error_message


async def test_a_server_has_at_most_200_routes_and_its_list_still_fits(server, gm):
    for index in range(200):
        name = f"{index:*>32}"
        server.save_route(gm, name, Scene(Route((Pitch(10),), name)))
    assert "at most 200 routes" in (await create_route(server.ann, "Crag", "10 rock")).error_message
    assert " more\nReady-made" in (await gm("route list")).text
    assert list(await gm.get_suggestions("route show", "route", "199")) == [f"{199:*>32}"]


async def test_a_name_has_at_most_32_characters(party, gm):
    long_name = "a" * 33
    for reply in (
        await gm("climber create", name=long_name),
        await gm("gm npc", name=long_name),
        await create_route(gm, long_name, "10 rock"),
    ):
        assert "at most 32 characters" in reply.error_message


async def test_a_file_is_at_most_5_megabytes(ann):
    for command in ("climber import", "route import"):
        assert "at most 5 MB" in (await ann(command, file=("big.toml", b" " * 5_000_001))).error_message


async def test_a_roll_has_at_most_10000_dice(ann):
    assert "10,000" in (await ann("roll", dice="10001d6")).error_message
    assert (await ann("roll", dice="10000d1")).text.endswith("= 10,000")


@pytest.mark.parametrize(
    ("command", "option", "minimum", "maximum"),
    [
        ("climb next", "rounds", 1, 20),
        ("climb start", "dc", 0, 40),
        ("climber create", "dex", 1, 30),
    ],
)
async def test_discord_enforces_the_range_of_a_number(gm, command, option, minimum, maximum):
    for value, message in ((minimum - 1, f"≥ {minimum},"), (maximum + 1, f"≤ {maximum},")):
        with pytest.raises(OptionError, match=message):
            await gm(command, **{option: value})


@pytest.mark.parametrize(("command", "option", "minimum"), [("climb start", "height", 1), ("fall", "feet", 0)])
async def test_the_bot_enforces_the_range_of_a_length(gm, command, option, minimum):
    for value in (minimum - 1, 5001, "1501 m"):
        assert f"from {minimum} to 5,000" in (await gm(command, **{option: value})).error_message
