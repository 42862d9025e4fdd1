"""A bot under a memory limit rejects each excessive request with an error that states the limit."""

import pytest
from discord import Permissions

from tests.support.fake_discord.user import Upload
from tests.system.environment import use_shared_loop

pytestmark = use_shared_loop

PITCH = b"[[pitches]]\nheight = 10\n"


async def assert_refused(interaction, limit):
    reply = await interaction.wait_for_reply()
    assert reply.ephemeral and reply.text.startswith("⚠️") and limit in reply.text, reply.text


@pytest.mark.parametrize(
    ("command", "options", "limit"),
    [
        ("climb start", {"height": 5001, "dc": 10}, "5,000"),
        ("climb odds", {"height": 1_000_000, "dc": 10}, "5,000"),
        ("fall", {"feet": "5001"}, "5,000"),
        ("route import", {"file": Upload("tall.toml", b"[[pitches]]\nheight = 2501\n" * 2)}, "5,000"),
        ("route import", {"file": Upload("many.toml", PITCH * 51)}, "50"),
        ("route import", {"file": Upload("very-many.toml", PITCH * 20_000)}, "50"),
        ("climber create", {"name": "n" * 33}, "32"),
        ("climber create", {"name": "n" * 6000}, "32"),
        ("roll", {"dice": "10001d6"}, "10,000"),
        ("roll", {"dice": "50#10000d1000000"}, "10,000"),
        ("roll", {"dice": "9000d100!>1"}, "10,000"),
    ],
)
async def test_a_request_over_a_limit_is_refused(live_environment, command, options, limit):
    await assert_refused(live_environment.create_user().run_command(command, **options), limit)


@pytest.mark.parametrize("command", ["climber import", "route import"])
async def test_a_file_over_five_megabytes_is_refused_unread(live_environment, command):
    downloads = live_environment.discord.requests["download"]
    await assert_refused(
        live_environment.create_user().run_command(command, file=Upload("big.toml", bytes(5_000_001))), "5 MB"
    )
    assert live_environment.discord.requests["download"] == downloads


async def test_a_thirteenth_climber_and_a_twenty_first_round_are_refused(live_environment):
    party = await live_environment.start_climb(12)
    await assert_refused(party.gm.run_command("gm npc", name="Thirteenth"), "12")
    await assert_refused(party.gm.run_command("climb next", rounds=21), "20")
    assert (len(party.record.climb.climbers), party.record.climb.rounds) == (12, 0)


async def test_a_users_fifty_first_climber_is_refused(live_environment):
    user = live_environment.create_user()
    for number in range(50):
        assert "⚠️" not in (await user.run_command("climber create", name=f"Climber {number}").wait_for_reply()).text
    await assert_refused(user.run_command("climber create", name="One more"), "50")


async def test_a_servers_two_hundred_and_first_route_is_refused(live_environment):
    user = live_environment.create_user(guild=5, permissions=Permissions.none())
    modal = user.run_command("route create")
    await modal.wait_for_response()
    for number in range(200):
        assert "⚠️" not in (await user.submit(modal, name=f"Route {number}", pitches="10 rock").wait_for_reply()).text
    await assert_refused(user.submit(modal, name="One more", pitches="10 rock"), "200")
