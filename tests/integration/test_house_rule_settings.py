"""House rules in `/settings`, `/rules`, `/fall` and a climb."""

from typing import get_args

import tomli_w

from bot.parsing.house_rules import MAX_SUMMARY_LENGTH, MAX_SUMMARY_LINES
from rules.profile import Armor, Race
from rules.route import Surface, Wetness
from rules.ruleset_spec import MAX_PITON_DICE, SPEC_RANGES
from tests.support.play_steps import join_as, save_climber
from tests.support.simcord_harness import get_markdown, get_text

PATHFINDER = ("pf.toml", b'extends = "3.5"\ntitle = "Pathfinder 1e"\n[surface_dc]\noverhang = 30')
MINIMAL_D20 = ("own.toml", b'title = "Ours"\nsummary = ["**Roll** <@1>"]\nfall_die = 8\n[surface_dc]\nrough = 11')


async def test_a_file_sets_the_rules_and_a_running_climb_keeps_its_copy(server, gm):
    reply = await server.admin("settings", house_rules=PATHFINDER)
    assert "Rules: Pathfinder 1e" in reply.text and "surface DC: overhang 30 (normally 25)" in reply.text
    await gm("climb start", surface="overhang", join=False)
    assert "House rules: none" in (await server.admin("settings", no_house_rules=True)).text
    await server.restart_bot()
    assert "overhang 30 (normally 25)" in (await gm("rules")).text
    assert "DC 30" in get_text(server.get_card()) and server.get_settings().rules == "3.5"


async def test_switches_accumulate_and_the_rules_text_follows_them(server, ann):
    await server.admin("settings", dexterity_bar=False)
    await server.admin("settings", fall_die=10, rope_save_dc=12)
    text = (await ann("rules")).text
    for expected in ("Dexterity bar off (normally on)", "3d10 for 20", "every 10 adds", "from DC 12"):
        assert expected in text
    await server.admin("settings", dexterity_bar=True, fall_die=6, rope_save_dc=15)
    assert server.get_settings().options.house_rules is None


async def test_conflicting_settings_change_nothing(server):
    admin = server.admin
    assert "would ignore fall_margin" in (await admin("settings", fall_margin=3)).error_message
    assert "Leave out rules" in (await admin("settings", house_rules=PATHFINDER, rules="bx")).error_message
    assert "not both" in (await admin("settings", house_rules=PATHFINDER, no_house_rules=True)).error_message
    await admin("settings", house_rules=PATHFINDER)
    assert "Those for Pathfinder 1e are kept" in (await admin("settings", rules="bones")).text
    assert "no_house_rules" in (await admin("settings", dexterity_bar=False)).error_message


async def test_a_defined_d20_ruleset_is_playable_and_clearing_it_restores_the_default(server, gm, ann):
    await server.admin("settings", house_rules=MINIMAL_D20)
    assert r"\*\*Roll\*\*" in get_markdown((await ann("rules")).message)
    await gm("climb start", surface="rough", join=False)
    await join_as(ann, "Ada")
    assert "11" in (await ann.click_button("Roll")).text
    assert "Ada" in (await ann("climb odds")).text
    modal = await ann.click_button("Edit", (await ann("climber show")).message)
    assert "ticks" not in modal.modal_fields
    assert "Saved." in (await ann.submit_modal(modal, name="Ada")).text
    await server.admin("settings", no_house_rules=True)
    assert server.get_settings().rules == "bones"


async def test_fall_uses_house_rules_and_permanent_effects(server, ann):
    await server.admin("settings", house_rules=MINIMAL_D20)
    save_climber(ann, "Ada")
    assert "Mean damage 9.0" in (await ann("fall", feet=20)).text
    await ann("climber edit", field="traits", value="resistance")
    server.script_dice(8, 8)
    text = (await ann("fall", feet=20)).text
    assert "Mean damage 4.2" in text and "2d8 (8, 8), halved by resistance = 8" in text


async def test_typed_dice_is_off_until_it_is_set(server):
    assert "Typed dice: off" in (await server.admin("settings")).text
    await server.admin("settings", typed_dice=True)
    assert "Typed dice: on" in (await server.admin("settings", falls="flat")).text


async def test_the_longest_house_rules_fit_in_a_message(server, ann):
    tables = {
        "surface_dc": [surface for surface in get_args(Surface) if surface != "ladder"],
        "condition_dc": get_args(Wetness),
        "armor_penalty": get_args(Armor),
        "race_bonus": get_args(Race),
    }
    values = {key: maximum for key, (_, maximum) in SPEC_RANGES.items() if key != "very_hard_dc"}
    values |= {key: dict.fromkeys(names, values[key] - 1) for key, names in tables.items()}
    values |= {
        "extends": "3.5",
        "summary": ["*" * (MAX_SUMMARY_LENGTH // MAX_SUMMARY_LINES)] * MAX_SUMMARY_LINES,
        "piton_dice": [100] * MAX_PITON_DICE,
        "slowing_armor": get_args(Armor),
        "fifth_edition": True,
    }
    assert "Saved." in (await server.admin("settings", house_rules=("all.toml", tomli_w.dumps(values).encode()))).text
    assert (await ann("rules")).text.endswith("A round is 59 seconds.")
