"""Validation of /gm pitch on roped pitches, and the name that /gm handover records."""

from tests.support.play_steps import create_route, read_log


async def test_a_pitchs_own_dc_blocks_a_condition_change_only_when_unroped(server, gm):
    await create_route(gm, "Shaft", "30 rock dc 16\n20 rock dc 16 traverse", direction=["rappel"])
    await gm("climb start", route="Shaft", join=False)
    assert (await gm("gm pitch", number=1, condition="damp")).changed
    assert "The rope sets the difficulty" in (await gm("gm pitch", number=1, dc=12)).error_message
    assert "its own DC of 16" in (await gm("gm pitch", number=2, condition="damp")).error_message
    assert (await gm("gm pitch", number=2, condition="damp", rope=True)).changed
    assert "its own DC of 16" in (await gm("gm pitch", number=2, condition="dry", rope=False)).error_message
    assert (await gm("gm pitch", number=2, dc=12, rope=False)).changed
    assert server.get_climb_record().climb.route.get_pitch(2).dc == 12


async def test_the_log_names_the_new_gm(party, server, gm):
    new_gm = server.create_member("zebedee")
    await gm("gm handover", to=new_gm)
    log_text = await read_log(gm)
    assert "zebedee" in log_text and str(new_gm.id) not in log_text
