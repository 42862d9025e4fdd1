"""Speeds, bonuses, half proficiency, traits and reactions in a saved climber."""

import pytest

from tests.support.play_steps import save_climber

EXTRAS = {
    "speed": 40,
    "climb_speed": 20,
    "check_bonus": 1,
    "save_bonus": -2,
    "traits": ("lucky", "spider-climb"),
    "reactions": ("reroll",),
}


@pytest.mark.parametrize(
    ("rules", "field", "value", "expected"),
    [
        ("bones", "Climb Speed", "20 ft", "climb speed 20 ft"),
        ("bones", "acrobatics", "half", "half proficiency in Acrobatics"),
        ("5e-srd", "athletics", "half", "half proficiency in Athletics"),
        ("3.5", "check_bonus", "+2", "+2 to checks"),
        ("bx", "save_bonus", "1", "+1 to saves"),
        ("bx", "traits", "spider climb", "spider-climb"),
        ("2e", "reactions", "feather fall", "feather-fall reaction"),
    ],
)
async def test_a_field_that_is_read_is_on_the_sheet(server, ann, rules, field, value, expected):
    await server.admin("settings", rules=rules)
    save_climber(ann, "Ada")
    text = (await ann("climber edit", field=field, value=value)).text
    assert expected in text and "ignored" not in text


@pytest.mark.parametrize(
    ("rules", "field", "value", "expected"),
    [
        ("bx", "climb walls", "90", "climb_walls for anyone but a thief"),
        ("bx", "climb_speed", "20", "climb_speed"),
        ("3e", "traits", "lucky, resistance", "lucky"),
        ("bones", "speed", "40", "speed without Spider Climb"),
        ("bones", "athletics", "half", "half proficiency in Athletics"),
    ],
)
async def test_an_ignored_field_is_named_when_it_is_saved(server, ann, rules, field, value, expected):
    await server.admin("settings", rules=rules)
    save_climber(ann, "Ada")
    assert f": {expected}.\n" in (await ann("climber edit", field=field, value=value)).text
    assert "ignored" not in (await ann("climber edit", field="dex", value="12")).text


@pytest.mark.parametrize("athletics", ["expert", "half"])
async def test_submitting_the_forms_unchanged_loses_nothing(server, ann, athletics):
    profile = save_climber(ann, "Ada", athletics=athletics, acrobatics="half", **EXTRAS).profile
    for label in ("Edit", "Gear and details"):
        modal = await ann.click_button(label, (await ann("climber show")).message)
        values = {
            key: [option for option, is_selected in value.items() if is_selected] if isinstance(value, dict) else value
            for key, value in modal.modal_fields.items()
        }
        assert "Saved." in (await ann.submit_modal(modal, **values)).text
        assert server.get_saved_profiles(ann)["Ada"] == profile


async def test_a_form_keeps_its_checkboxes_when_the_house_rules_change(server, ann):
    save_climber(ann, "Ada", athletics="trained", armor="chain")
    await server.admin("settings", house_rules=("own.toml", b"thief_advantage = true\n[surface_dc]\nrough = 11"))
    modal = await ann.click_button("Edit", (await ann("climber show")).message)
    await server.admin("settings", rules="3e")
    await ann.submit_modal(modal, name="Ada", ticks=["thief=yes"])
    profile = server.get_saved_profiles(ann)["Ada"]
    assert (profile.thief, profile.athletics, profile.armor) == (True, "trained", "chain")


async def test_the_form_changes_only_what_it_lists(server, ann):
    save_climber(ann, "Ada", athletics="expert", acrobatics="half", **EXTRAS)
    modal = await ann.click_button("Edit", (await ann("climber show")).message)
    await ann.submit_modal(modal, name="Ada", ticks=["acrobatics=trained"])
    profile = server.get_saved_profiles(ann)["Ada"]
    assert (profile.athletics, profile.acrobatics, profile.traits) == ("none", "trained", ("spider-climb",))
