"""The party's figure in odds and comparisons, and advice buttons."""

from tests.support.mixed_party import start_with_mixed_party
from tests.support.play_steps import join_as, start_with_party
from tests.support.simcord_harness import get_buttons


def find_advice_label(reply, prefix):
    return next(label for label in get_buttons(reply.message) if label.startswith(prefix))


async def test_odds_lead_with_the_party_group_the_barred_and_offer_a_plan(server, gm):
    await start_with_mixed_party(server)
    odds = await gm("climb odds")
    assert odds.text.splitlines()[2].startswith("Everyone up 0%")
    assert "1 Fighter, 2 Wizard and 3 Cleric cannot climb this unaided" in odds.text
    assert odds.text.count("needs Dexterity") == 1 and "0% → 98.8% to get everyone up" in odds.text
    await gm.click_button("Plan", odds.message)
    planned = await gm("climb odds")
    assert planned.text.splitlines()[2] == "Everyone up 98.8% · someone knocked out 0.2%"
    assert "The plan: Rogue leads" in planned.text and "unaided" not in planned.text


async def test_compare_uses_each_best_plan_and_explains_a_zero(server, gm):
    await start_with_mixed_party(server)
    assert "5e (Them Bones): 98.8%\nRogue leads" in (await gm("climb compare")).text
    smooth = await gm("climb compare", height=30, surface="smooth")
    assert "5e (Them Bones): 0%\nNo one can lead: Rogue needs Dexterity 25" in smooth.text


async def test_odds_say_when_they_omit_reactions(party, gm):
    assert "Reactions" not in (await gm("climb odds")).text
    await join_as(gm, "Cy", reactions=("feather-fall",))
    assert "Reactions such as Feather Fall are left out" in (await gm("climb odds")).text


async def test_the_gm_applies_all_of_an_advice_in_one_step(party, server, gm):
    odds = await gm.click_button("Odds")
    await gm.click_button(find_advice_label(odds, "Ada: pitons"), odds.message)
    assert (server.get_climber("Ada").piton_every, server.get_climber("Bo").belays) == (10, "Ada")
    await gm("climb undo")
    assert (server.get_climber("Ada").piton_every, server.get_climber("Bo").belays) == (0, None)


async def test_each_player_applies_only_their_own_part_of_an_advice(party, server, ann, bob):
    odds = await ann.click_button("Odds")
    label = find_advice_label(odds, "Ada: pitons")
    await ann.click_button(label, odds.message)
    assert (server.get_climber("Ada").piton_every, server.get_climber("Bo").belays) == (10, None)
    assert "No climber of yours" in (await ann.click_button(label, odds.message)).error_message
    await bob.click_button(label, (await bob.click_button("Odds")).message)
    assert server.get_climber("Bo").belays == "Ada"


async def test_rope_advice_fixes_a_rope_from_the_top(party, server, gm):
    await gm("gm set", climber="Bo", height=60)
    odds = await gm.click_button("Odds")
    await gm.click_button("Ada: a fixed rope", odds.message)
    assert server.get_climb_record().climb.route.pitches[0].roped


async def test_armor_advice_needs_the_gm(server, gm, ann):
    await gm("climb start", height=60, surface="rock", rules="2e", join=False)
    await join_as(ann, "Ada", armor="chain")
    refused = await ann.click_button("Ada: no armour", (await ann.click_button("Odds")).message)
    assert "Only this climb's GM" in refused.error_message
    await gm.click_button("Ada: no armour", (await gm.click_button("Odds")).message)
    assert server.get_climber("Ada").profile.armor == "none"


async def test_a_hypothetical_wall_has_advice_but_no_buttons(server, gm):
    await start_with_party(server)
    odds = await gm("climb odds", height="30 m", dc=15)
    assert "100 ft up" in odds.text and "What would help most" in odds.text and not get_buttons(odds.message)
