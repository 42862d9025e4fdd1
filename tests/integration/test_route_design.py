"""`/route design` and its buttons."""

from bot.formatting.hazards import format_hazard
from tests.support.play_steps import start_with_party
from tests.support.simcord_harness import get_alt_text, get_buttons


async def test_design_without_party_is_an_error(server):
    assert "There is no party to design for" in (await server.gm("route design", risk=5.0)).error_message


async def test_design_rejects_invalid_height(server):
    await start_with_party(server)
    assert "height must be from 1" in (await server.gm("route design", risk=5.0, height="0")).error_message


async def test_remembered_party_gets_three_candidates_that_can_be_saved_and_started(server):
    await start_with_party(server)
    await server.gm("climb end")
    reply = await server.gm("route design", risk=5.0, rules="5e-srd")
    assert reply.ephemeral and not reply.changed
    assert "for Ada and Bo · 5e (SRD)" in reply.text
    assert list(get_buttons(reply.message)) == [f"{verb} {letter}" for letter in "ABC" for verb in ("Start", "Save")]
    alt_text = get_alt_text(reply.message)

    assert "Saved." in (await server.gm.click_button("Save B", reply.message)).text
    assert "already" in (await server.gm.click_button("Save B", reply.message)).error_message
    await server.gm.click_button("Start B", reply.message)
    started = server.get_climb_record().climb
    (pitch,) = started.route.pitches
    name = f"{pitch.height} ft, DC {pitch.dc}"
    assert started.rules == "5e-srd" and started.gm == server.gm.id
    assert f"Wall B is {name}" in alt_text

    await server.gm("climb end")
    await server.gm("climb start", route=name, join=False)
    saved = server.get_climb_record().climb
    assert (saved.route.pitches, saved.rules) == (started.route.pitches, started.rules)


async def test_start_button_follows_replacement_rules(server):
    await start_with_party(server)
    running_id = server.get_climb_record().id
    reply = await server.ann("route design", risk=5.0)
    assert "A climb is under way here" in (await server.ann.click_button("Start A", reply.message)).error_message

    reply = await server.gm("route design", risk=5.0)
    prompt = await server.gm.click_button("Start A", reply.message)
    assert server.get_climb_record().id == running_id
    await server.gm.click_button(next(iter(get_buttons(prompt.message))), prompt.message)
    assert server.get_climb_record().id != running_id


async def test_wall_that_is_too_safe_starts_with_its_rockfall(server):
    await start_with_party(server)
    await server.gm("climb end")
    reply = await server.gm("route design", risk=5.0, height="30", rules="2e")
    text = reply.text
    await server.gm.click_button("Start A", reply.message)
    (pitch,) = server.get_climb_record().climb.route.pitches
    assert pitch.height == 30
    assert f"rockfall\n{format_hazard(*pitch.hazards)}\n" in text


async def test_design_says_when_no_wall_fits(server):
    await start_with_party(server)
    reply = await server.gm("route design", risk=5.0, height="1500 m")
    assert "No wall of 5,000 ft fits." in reply.text
    assert not get_buttons(reply.message)


async def test_unknown_wall_in_custom_id_is_an_error(server):
    await start_with_party(server)
    assert "out of date" in (await server.gm.send_custom_id("save-design:60:15:1:0:0")).error_message
