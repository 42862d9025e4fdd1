"""Playing under each ruleset, and the server's default ruleset."""

import re

import pytest

from rules.rulesets import RULESETS
from tests.support.play_steps import join_as, read_log, save_climber
from tests.support.simcord_harness import get_text


@pytest.mark.parametrize("rules", RULESETS)
async def test_a_belayed_climb_is_played_through_a_restart_and_an_undo(server, gm, ann, bob, rules):
    ruleset = RULESETS[rules]
    await gm("climb start", height=30, surface="rock", rules=ruleset.title, join=False)
    await join_as(ann, "Ada", thief=True, level=9, athletics="trained")
    await join_as(bob, "Bo")
    await bob("climb belay", other="Ada")
    await ann("climb piton", piton_every=10)
    climb_before = server.get_climb_record().climb
    assert ("stamina" in (await ann.click_button("Roll")).text) == (rules == "bones")
    await server.restart_bot()
    await gm("climb undo")
    assert server.get_climb_record().climb == climb_before
    server.seed_dice(3)
    await gm("climb next", rounds=20)
    assert "Ada made it · used 3 pitons" in (await gm("climb end")).text
    assert ruleset.title in get_text(server.get_card()) and ruleset.title in await read_log(ann)
    climb = server.get_climb_record().climb
    assert climb.seconds == climb.rounds * ruleset.spec.round_seconds


async def test_a_percentile_roll_shows_its_calculation(server, ann):
    save_climber(ann, "Ada", thief=True)
    await ann("climb start", surface="rough", condition="damp", rules="1e-dmg")
    server.script_dice(70)
    assert re.search(r"d100 \(70\) vs 70% \(.*85%, damp doubles the risk\) ✓", (await ann.click_button("Roll")).text)


async def test_settings_apply_to_new_climbs_and_a_running_one_keeps_its_own(party, server, gm):
    settings_reply = await server.admin(
        "settings", rules="AD&D 2e", falls="injury", checks="round", caught_falls="linear"
    )
    assert settings_reply.ephemeral and "Rules: AD&D 2E\nFalls: injury" in settings_reply.text
    assert RULESETS["bones"].title in (await gm("rules")).text
    await gm("climb end")
    await gm("climb start", surface="rock", falls="flat", join=False)
    climb = server.get_climb_record().climb
    assert (climb.rules, climb.options.falls, climb.options.checks) == ("2e", "flat", "round")
    assert "Falls: the edition’s own" in (await server.admin("settings", falls="default")).text


async def test_settings_require_manage_server_even_if_the_server_shows_the_command_to_all(server, ann):
    await server.allow_command_for_everyone("settings")
    assert "Manage Server" in (await ann("settings", rules="bx")).error_message


async def test_rules_explains_each_ruleset_in_under_2000_characters(ann):
    for key, ruleset in RULESETS.items():
        reply = await ann("rules", rules=key)
        assert reply.ephemeral and reply.text.startswith(ruleset.title) and len(reply.text) < 2000


async def test_modals_have_exactly_the_basic_fields_that_the_ruleset_uses(server, ann):
    save_climber(ann, "Ada")
    for key, ruleset in RULESETS.items():
        await server.admin("settings", rules=key)
        profile_message = (await ann("climber show")).message
        basics_fields, details_fields = (
            (await ann.click_button("Edit", profile_message)).modal_fields,
            (await ann.click_button("Gear and details", profile_message)).modal_fields,
        )
        assert list(basics_fields) == ["name", "scores", "level", "hp", "ticks"] and len(details_fields) <= 5
        field_names = {checkbox.partition("=")[0] for checkbox in basics_fields["ticks"]} | details_fields.keys()
        assert field_names == {*ruleset.fields, "pitons"} - {"speed", "climb_speed", "check_bonus"}, key


async def test_one_profile_serves_every_ruleset_and_shows_only_the_relevant_fields(server, ann):
    await ann("climber create", name="Ada", thief=True, acrobatics="expert", armor="Chain Mail", race="Halfling")
    assert "Acrobatics" in (await ann("climber show")).text
    await server.admin("settings", rules="B/X")
    show_reply = await ann("climber show")
    assert "thief" in show_reply.text and "Acrobatics" not in show_reply.text
    await ann.submit_modal(await ann.click_button("Edit", show_reply.message), name="Ada", ticks=[])
    ada = server.get_saved_profiles(ann)["Ada"]
    assert (ada.thief, ada.acrobatics, ada.armor, ada.race) == (False, "expert", "chain", "halfling")
