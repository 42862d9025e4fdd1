"""The action registry drives the menus, `/gm act` and the remedies of errors."""

from bot.formatting.actions import ACTION_ENTRIES, ACTION_VARIANTS, format_remedy
from rules.actions import Retry, Untie


def test_ids_and_action_types_are_unique():
    assert len({variant.id.casefold() for variant in ACTION_VARIANTS}) == len(ACTION_VARIANTS)
    assert len({entry.action_type for entry in ACTION_ENTRIES}) == len(ACTION_ENTRIES)


def test_each_variant_builds_the_action_of_its_entry():
    for entry in ACTION_ENTRIES:
        for variant in entry.variants:
            names = ("Ada", "Bo") if variant.has_target else ("Ada",)
            assert type(variant.build(*names)) is entry.action_type


def test_a_remedy_names_the_menu_label_and_the_command():
    assert format_remedy(Retry) == "Choose Try again under More, or use /climb retry."
    assert format_remedy(Untie) == "Choose Untie under More."


async def test_gm_act_suggests_every_variant(party, gm):
    for variant in ACTION_VARIANTS:
        assert (await gm.get_suggestions("gm act", "move", variant.label))[variant.label] == variant.id


async def test_gm_act_ignores_case_and_rejects_an_unknown_move(party, gm):
    assert "Ada holds still" in (await gm("gm act", climber="Ada", move="hold STILL")).text
    assert "no move called Fly" in (await gm("gm act", climber="Ada", move="Fly")).error_message
