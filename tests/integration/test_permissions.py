"""Authorization of GM commands, climber actions and consent requests."""

from tests.support.play_steps import start_with_party
from tests.support.simcord_harness import get_buttons

GM_COMMAND_OPTIONS = {
    "climb next": {},
    "climb undo": {},
    "climb end": {},
    "gm act": {"climber": "Ada", "move": "Roll"},
    "gm npc": {"name": "Guide"},
    "gm remove": {"climber": "Ada"},
    "gm hit": {"climber": "Ada", "damage": "1"},
    "gm grant": {"climber": "Ada", "bonus": 5},
    "gm set": {"climber": "Ada", "height": 60},
    "gm soften": {"climber": "Ada"},
    "gm waive": {"climber": "Ada"},
    "gm allow": {"climber": "Ada"},
    "gm pitch": {"dc": 5},
    "gm hazard": {"add": "Rockfall: 1d6"},
    "gm restore": {"climber": "Ada"},
    "gm dice": {"allowed": True},
    "gm rests": {"allowed": False},
    "gm auto": {"on": True},
}
NOT_GM_ERROR = "Only this climb's GM"


async def test_a_player_is_denied_every_gm_command_even_for_their_own_climber(party, server, ann):
    commands = GM_COMMAND_OPTIONS | {"gm handover": {"to": ann}}
    assert {command.qualified_name for command in server.bot.tree.get_command("gm").commands} <= commands.keys()
    for command, options in commands.items():
        assert NOT_GM_ERROR in (await ann(command, **options)).error_message, command
    assert NOT_GM_ERROR in (await ann.click_button("Next round")).error_message


async def test_a_player_controls_only_their_own_climbers(party, gm, ann):
    await gm("gm npc", name="Guide", dex=16)
    for name in ("Bo", "Guide"):
        assert f"{name} is not your climber" in (await ann("climb roll", climber=name)).error_message


async def test_the_gm_can_be_named_at_the_start(server, gm, ann):
    await start_with_party(server, dc=15, gm=ann)
    assert NOT_GM_ERROR in (await gm("climb end")).error_message
    assert "The climb ends" in (await ann("climb end")).text


async def test_a_bot_cannot_be_the_gm(server, gm):
    assert "is a bot" in (await gm("climb start", dc=15, gm=server.env.create_user("robot", bot=True))).error_message


async def test_manage_server_grants_gm_permission(party, server):
    assert "GM removes Bo" in (await server.admin("gm remove", climber="Bo")).text


async def test_the_gm_role_grants_gm_permission_until_it_is_cleared(party, server, ann):
    role = server.guild.create_role("Referees")
    referee = server.create_member("referee", roles=[role])
    assert "not both" in (await server.admin("settings", gm_role=role, no_gm_role=True)).error_message
    await server.admin("settings", gm_role=role)
    assert "GM turns rests off" in (await referee("gm rests", allowed=False)).text
    assert NOT_GM_ERROR in (await ann("climb end")).error_message
    await server.admin("settings", no_gm_role=True)
    assert NOT_GM_ERROR in (await referee("climb end")).error_message


async def test_handover_transfers_gm_permission_even_for_an_open_menu(party, gm, ann):
    menu_reply = await gm.click_button("More")
    assert f"GM hands the seat to <@{ann.id}>" in (await gm("gm handover", to=ann)).text
    assert NOT_GM_ERROR in (await gm.click_button("End climb", menu_reply.message)).error_message
    assert "The climb ends" in (await ann("climb end")).text


async def test_tying_on_to_another_players_climber_requires_their_consent(party, server, ann, bob):
    assert "Ada asks to rope up with Bo" in (await ann("climb rope", other="Bo")).text
    assert not server.get_climb_record().climb.ropes
    assert "Bo is not your climber" in (await ann.click_button("Bo: yes to Ada")).error_message
    await bob.click_button("Bo: yes to Ada")
    assert server.get_climb_record().climb.find_rope("Ada").members == ("Bo", "Ada")


async def test_a_haul_request_cannot_be_accepted_after_it_is_declined(party, server, gm, ann, bob):
    await gm("gm set", climber="Ada", height=60)
    custom_ids = get_buttons((await ann("climb haul", other="Bo")).message)
    assert "Bo says no to Ada" in (await bob.click_button("No")).text
    assert "answered or withdrawn" in (await bob.send_custom_id(custom_ids["Bo: yes to Ada"])).error_message
    assert server.get_climber("Ada").hauls is None


async def test_the_gm_can_consent_for_a_player_and_it_is_announced(party, server, gm, ann):
    await ann("climb rope", other="Bo")
    assert "GM acts for Bo" in (await gm.click_button("Bo: yes to Ada")).text
    assert server.get_climb_record().climb.ropes
