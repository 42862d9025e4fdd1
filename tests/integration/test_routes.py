"""Saved routes: commands, modals, files and visibility."""

from bot.presets import load_preset_routes
from tests.support.play_steps import create_route, start_with_party
from tests.support.simcord_harness import get_alt_text, get_buttons

PITCHES = "40 rock damp perch\n20 ledges traverse"
UNKNOWN_ROUTE_ERROR = 'no route named "Crag"'


async def test_a_route_is_created_in_a_modal_and_climbed_under_its_own_rules(server, gm):
    route_reply = await create_route(gm, "Crag", PITCHES, drop="30 ft", rules=["3e"])
    assert route_reply.ephemeral and get_alt_text(route_reply.message)
    assert "40 ft up, 20 ft across, 2 pitches, over a 30 ft drop · D&D 3E" in route_reply.text
    await gm("climb start", route="crag", join=False)
    climb = server.get_climb_record().climb
    assert (climb.route.name, climb.route.length, climb.rules) == ("Crag", 60, "3e")


async def test_the_card_names_the_pitch_that_the_party_has_reached(server, gm):
    await create_route(gm, "Steps", "20 rock\n20 ledges")
    await start_with_party(server, route="Steps")
    assert "pitch 1: rock, DC 12 · pitch 2" in (await gm("gm set", climber="Ada", height=30)).text
    await gm("gm set", climber="Ada", height=40)
    assert "2 pitches · pitch 2: ledges, DC 10\n" in (await gm("gm set", climber="Bo", height=40)).text


async def test_an_invalid_line_is_reported_and_the_modal_reopens(gm):
    error_reply = await create_route(gm, "Crag", "40 rock\n12 yards rock")
    assert "Line 2" in error_reply.error_message and "yards" in error_reply.error_message
    assert (await gm.click_button("Back to the form", error_reply.message)).modal_fields[
        "pitches"
    ] == "40 rock\n12 yards rock"


async def test_editing_changes_the_route_but_not_a_climb_of_it(server, gm):
    route_reply = await create_route(gm, "Crag", PITCHES)
    await gm("climb start", route="Crag", join=False)
    modal = await gm("route edit", route="Crag")
    assert (
        modal.modal_fields == (await gm.click_button("Edit", route_reply.message)).modal_fields
        and modal.modal_fields["pitches"] == PITCHES
    )
    await gm.submit_modal(modal, name="Cliff", pitches="90 rough")
    assert "90 ft, rough" in (await gm("route show", route="Cliff")).text
    assert UNKNOWN_ROUTE_ERROR in (await gm("route show", route="Crag")).error_message
    assert server.get_climb_record().climb.route.length == 60


async def test_a_route_is_private_to_its_author_and_the_servers_gms(server, gm, ann):
    await create_route(gm, "Crag", PITCHES)
    for command in ("route show", "route edit", "route export", "route delete", "climb start", "climb odds"):
        assert UNKNOWN_ROUTE_ERROR in (await ann(command, route="Crag")).error_message
    assert "Crag" not in (await ann("route list")).text
    assert "Crag" not in await ann.get_suggestions("climb start", "route")
    assert "Crag · private" in (await server.admin("route list")).text
    assert (
        UNKNOWN_ROUTE_ERROR in (await server.create_server().add_member(gm)("route show", route="Crag")).error_message
    )


async def test_once_climbed_anyone_may_see_and_copy_it_but_not_change_it(gm, ann):
    await create_route(gm, "Crag", PITCHES)
    await gm("climb start", route="Crag", join=False)
    assert not get_buttons((await ann("route show", route="Crag")).message)
    assert "Only its author" in (await ann("route delete", route="Crag")).error_message
    await ann.submit_modal(await ann("route edit", route="Crag"), name="Crag", pitches="10 smooth")
    assert "10 ft, smooth" in (await ann("route show", route="Crag")).text
    assert "40 ft, rock" in (await gm("route show", route="Crag")).text


async def test_deleting_requires_confirmation(gm):
    route_reply = await create_route(gm, "Crag", PITCHES)
    assert "named Crag already" in (await create_route(gm, "Crag", "10 rock")).error_message
    prompt = await gm("route delete", route="Crag")
    assert not prompt.changed
    await gm.click_button("Delete", prompt.message)
    assert "None yet" in (await gm("route list")).text
    assert "That route is gone" in (await gm.click_button("Edit", route_reply.message)).error_message


async def test_an_export_imports_as_the_same_route_and_again_as_an_update(gm, ann):
    await create_route(gm, "Crag", f"{PITCHES}\n30 cracked hidden pitons 10 | Bats", rules=["2e"])
    file = await (await gm("route export", route="Crag")).read_attachment()
    await ann("route import", file=file)
    assert await (await ann("route export", route="Crag")).read_attachment() == file
    assert "Updated your route" in (await ann("route import", file=file)).text


async def test_a_nameless_file_uses_its_filename_and_its_climbers_are_ignored(gm):
    climbers_toml = b'[[climbers]]\r\nname = "Ada"\r\n'
    route_reply = await gm(
        "route import", file=("well.toml", b'\xef\xbb\xbf[[pitches]]\r\nheight = "60 ft"\r\n' + climbers_toml)
    )
    assert "left out.\nwell\n60 ft up" in route_reply.text
    assert "/climber import" in (await gm("route import", file=("ada.toml", climbers_toml))).error_message


async def test_every_preset_route_is_listed_shown_and_started(server, gm):
    list_text = (await gm("route list")).text
    for name in load_preset_routes():
        assert name in list_text and name in (await gm("route show", route=name)).text
        assert name in (await gm("climb start", route=name, join=False)).text
        await gm("climb end")


async def test_another_users_route_never_shadows_one_of_the_same_name(server, ann):
    name = next(iter(load_preset_routes()))
    await create_route(ann, name, "10 ladder")
    assert f"{name} #1" in await server.admin.get_suggestions("route show", "route")
    assert "10 ft, ladder" in (await server.admin("route show", route=f"{name} #1")).text
    await server.admin("climb start", route=name, join=False)
    assert server.get_climb_record().climb.route == load_preset_routes()[name].route


async def test_a_routes_own_options_override_the_servers_even_when_they_equal_the_defaults(server, gm):
    await server.admin("settings", exhaustion="2024", caught_falls="linear")
    await gm("route import", file=("crag.toml", b'[options]\nexhaustion = "2014"\n[[pitches]]\nheight = 30'))
    await gm("climb start", route="crag", join=False)
    options = server.get_climb_record().climb.options
    assert (options.exhaustion, options.caught_falls) == ("2014", "linear")


async def test_a_route_rewritten_since_the_start_was_offered_stays_private(party, server, gm, ann):
    await create_route(gm, "Crag", PITCHES)
    prompt = await gm("climb start", route="Crag", join=False)
    await gm.submit_modal(await gm("route edit", route="Crag"), name="Crag", pitches="90 smooth")
    await gm.click_button("End it and start", prompt.message)
    assert UNKNOWN_ROUTE_ERROR in (await ann("route show", route="Crag")).error_message


async def test_a_nameless_file_overwrites_a_route_only_after_confirmation(gm):
    await gm("route import", file=("route.toml", b"[[pitches]]\nheight = 30"))
    prompt = await gm("route import", file=("Route.toml", b'rules = "3e"\n[[pitches]]\nheight = 90'))
    assert prompt.ephemeral and not prompt.changed and "Replace it?" in prompt.text
    confirmation_id = get_buttons(prompt.message)["Replace"]
    assert "Updated your route" in (await gm.click_button("Replace", prompt.message)).text
    assert "90 ft up · D&D 3E" in (await gm("route show", route="route")).text
    assert "used already" in (await gm.send_custom_id(confirmation_id, prompt.message)).error_message


async def test_a_confirmed_import_does_not_overwrite_a_route_that_was_renamed(gm):
    await create_route(gm, "route", "30 rock")
    prompt = await gm("route import", file=("route.toml", b"[[pitches]]\nheight = 90"))
    await gm.submit_modal(await gm("route edit", route="route"), name="Crag", pitches="30 rock")
    await gm.click_button("Replace", prompt.message)
    assert "30 ft up" in (await gm("route show", route="Crag")).text
    assert "90 ft up" in (await gm("route show", route="route")).text


async def test_hazards_are_echoed_and_hidden_with_their_pitch(gm, ann):
    pitch_lines = "40 rock\n! Rock_fall: 7 (2d6) damage, Dex 13, half on a success\n20 hidden\n! Bats: 1d4, every round"
    page_text = (await create_route(gm, "Crag", pitch_lines)).text
    assert "fall: DC 13 Dex save, 2d6, half, once" in page_text and "Bats: 1d4, each round" in page_text
    assert "20 rough hidden\n! Bats: 1d4, each round" in (await gm("route edit", route="Crag")).modal_fields["pitches"]
    await gm("climb start", route="Crag", join=False)
    player_text = (await ann("route show", route="Crag")).text
    assert "DC 13 Dex save" in player_text and "Bats" not in player_text
    for command in ("route edit", "route export"):
        assert "has secrets" in (await ann(command, route="Crag")).error_message


async def test_a_routes_house_rules_survive_an_edit_and_apply_to_its_climb(server, gm):
    route_toml = b'name = "Crag"\n[house_rules]\nsurface_dc = { rough = 13 }\n[[pitches]]\nheight = 40'
    assert "rough, DC 13" in (await gm("route import", file=("crag.toml", route_toml))).text
    error_reply = await gm.submit_modal(await gm("route edit", route="Crag"), name="Crag", pitches="50", rules=["3e"])
    assert "has house rules" in error_reply.error_message
    page_reply = await gm.submit_modal(await gm("route edit", route="Crag"), name="Crag", pitches="50", rules=[])
    assert "50 ft, rough, DC 13" in page_reply.text
    await gm("climb start", route="Crag", join=False)
    assert dict(server.get_climb_record().climb.ruleset.spec.surface_dc)["rough"] == 13
