"""The remembered party in odds and comparisons, and Same party."""

import pytest

from tests.support.play_steps import save_climber


@pytest.fixture
async def ended_climb(party, gm):
    await gm("gm npc", name="Porter")
    await gm("climb end")


def list_names(server):
    return [climber.name for climber in server.get_climb_record().climb.climbers]


async def test_the_gm_and_a_member_without_a_climber_get_the_last_party(ended_climb, server, gm, ann):
    save_climber(gm, "Own")
    for user in (gm, server.admin):
        odds = await user("climb odds", height=30, dc=10)
        assert "1 Ada" in odds.text and "3 Porter" in odds.text and "the last party" in odds.text
    comparison = await gm("climb compare", height=30)
    assert "For Ada, Bo and Porter" in comparison.text and "the last party" in comparison.text
    for reply in (await ann("climb odds", height=30), await gm("climb odds", height=30, climber="Own")):
        assert "Porter" not in reply.text and "the last party" not in reply.text


async def test_another_server_has_no_last_party(ended_climb, server):
    assert "Ada" not in (await server.create_server().gm("climb odds", height=30)).text


async def test_forget_removes_a_climber_from_the_last_party(ended_climb, server, gm, ann):
    await ann.click_button("Delete my data", (await ann("forget")).message)
    assert "For Bo and Porter\n" in (await gm("climb compare", height=30)).text
    await gm("climb start", dc=10, join=False)
    await gm.click_button("Same party")
    assert list_names(server) == ["Bo", "Porter"]


async def test_same_party_joins_current_profiles_in_one_step(ended_climb, server, gm, ann, bob):
    await ann("climber edit", field="hp", value="44")
    await gm("climb start", dc=10, join=False)
    await bob.click_button("Join")
    assert "Only this climb's GM" in (await bob.click_button("Same party")).error_message
    await gm.click_button("Same party")
    assert list_names(server) == ["Bo", "Ada", "Porter"]
    assert (server.get_climber("Ada").hp, server.get_climber("Ada").owner_id) == (44, ann.id)
    await gm("climb undo")
    assert list_names(server) == ["Bo"]


async def test_same_party_reports_a_climber_who_cannot_join(party, server, gm, ann):
    await gm("gm set", climber="Ada", hp=0)
    await gm("climb end")
    await ann.click_button("Keep")
    await gm("climb start", dc=10, join=False)
    assert "Ada has no hit points left" in (await gm.click_button("Same party")).text
    assert list_names(server) == ["Bo"]


async def test_same_party_needs_an_earlier_party(gm):
    await gm("climb start", dc=10, join=False)
    assert "no earlier party" in (await gm.click_button("Same party")).error_message
