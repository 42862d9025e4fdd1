"""A client may send the label of an autocomplete choice in place of its value."""

import pytest

from bot.formatting.routes import SURFACE_DESCRIPTIONS
from rules.rulesets import RULESETS


async def get_label(user, command, option, value):
    return {choice_value: label for label, choice_value in (await user.get_suggestions(command, option)).items()}[value]


@pytest.mark.parametrize(
    ("command", "option", "value", "other_options"),
    [
        ("climb odds", "rules", "bx", {}),
        ("climb odds", "rules", "bx", {"height": 20}),
        ("climb odds", "surface", "rough", {"height": 20}),
        ("climb compare", "surface", "rough", {"height": 20}),
        ("fall", "rules", "bx", {"feet": 10}),
        ("rules", "rules", "bx", {}),
        ("climb log", "climb", "1", {}),
    ],
)
async def test_a_label_gets_the_same_response_as_its_value(party, server, gm, command, option, value, other_options):
    response_texts = []
    for option_input in (value, await get_label(gm, command, option, value)):
        server.seed_dice(0)
        response_texts.append((await gm(command, **{option: option_input}, **other_options)).text)
    assert response_texts[0] == response_texts[1] and "⚠️" not in response_texts[0]


async def test_every_ruleset_label_is_saved_as_its_key(server):
    for key in RULESETS:
        await server.admin("settings", rules=await get_label(server.admin, "settings", "rules", key))
        assert server.get_settings().rules == key


async def test_every_surface_label_is_accepted_under_other_rules(server, gm):
    labels = {surface: await get_label(gm, "climb start", "surface", surface) for surface in SURFACE_DESCRIPTIONS}
    await gm("climb start", surface=labels["ladder"], rules=RULESETS["bx"].title, join=False)
    assert server.get_climb_record().climb.rules == "bx"
    for surface, label in labels.items():
        await gm("gm pitch", surface=label)
        assert server.get_climb_record().climb.route.pitches[0].surface == surface


async def test_suggestions_follow_a_ruleset_given_by_its_label(gm):
    expected = await gm.get_suggestions("climb start", "surface", rules="bx")
    assert await gm.get_suggestions("climb start", "surface", rules=RULESETS["bx"].title) == expected
    assert await gm.get_suggestions("climb start", "surface") != expected


async def test_a_climb_label_is_accepted_after_its_date_changes(party, server, gm):
    label = await get_label(gm, "climb log", "climb", "1")
    await server.advance_time(days=2)
    await gm("climb end")
    assert "The log of" in (await gm("climb log", climb=label)).text
