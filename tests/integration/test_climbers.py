"""Saved climbers: commands, modals, import and export."""

import json

import pytest

from bot.presets import load_preset_climbers
from rules.profile import Profile
from tests.support.character_exports import build_beyond_character, build_foundry_actor
from tests.support.play_steps import save_climber


async def test_create_saves_a_climber_and_show_lists_derived_values(server, ann):
    create_reply = await ann("climber create", name="Ada", str=12, dex=16, con=14, hp=22, level=5, acrobatics="trained")
    assert server.get_saved_profiles(ann) == {"Ada": Profile("Ada", 5, 12, 16, 14, 22, acrobatics="trained")}
    show_reply = await ann("climber show")
    assert create_reply.ephemeral and show_reply.ephemeral
    for expected in ("Hardest wall: DC 19", "Cap: 12 ft", "Stamina: 14 rolls"):
        assert expected in show_reply.text


async def test_an_invalid_climber_is_rejected_with_the_cause(ann):
    save_climber(ann, "Ada")
    assert "named Ada already" in (await ann("climber create", name="ADA")).error_message
    assert "dex must be from 1 to 30" in (await ann("climber edit", field="dex", value="31")).error_message
    assert "needs a name" in (await ann("climber create", dex=12)).error_message


async def test_a_user_with_no_climber_is_offered_presets(server, ann):
    assert "/climber create" in (await ann("climber show")).error_message
    prompt = await ann("climber create")
    assert prompt.option_labels == (await ann("climber list")).option_labels
    profile = load_preset_climbers()[1]
    await ann.select_option(prompt, profile.name)
    assert server.get_saved_profiles(ann) == {profile.name: profile}


async def test_each_server_has_its_own_active_climber(server, ann):
    save_climber(ann, "Ada")
    save_climber(ann, "Ash")
    ann_in_other_server = server.create_server().add_member(ann)
    await ann("climber use", climber="ada")
    await ann_in_other_server("climber use", climber="Ash")
    assert "Ada (active)" in (await ann("climber list")).text
    assert "Ash joins" in (await ann_in_other_server("climb start", dc=10)).text


async def test_an_edit_does_not_modify_the_copy_in_the_climb(party, server, ann):
    await ann("climber edit", field="Strength", value=" 8 ")
    assert (server.get_saved_profiles(ann)["Ada"].strength, server.get_climber("Ada").profile.strength) == (8, 16)
    assert "both a field and its value" in (await ann("climber edit", field="dex")).error_message


async def test_the_modals_are_prefilled_and_save_changes(server, ann):
    save_climber(ann, "Ada", saves=("dex",), thief=True)
    modal = await ann.click_button("Edit", (await ann("climber edit")).message)
    assert modal.modal_fields["scores"] == "16 16 14" and modal.modal_fields["ticks"]["saves=dex"]
    profile_reply = await ann.submit_modal(modal, name="Ida", scores="DEX 18, STR 9, CON 11", ticks=["traits=lucky"])
    await ann.submit_modal(
        await ann.click_button("Gear and details", profile_reply.message), weight="150 lb", pitons="4"
    )
    expected = Profile("Ida", 1, 9, 18, 11, 30, traits=("lucky",), pitons=4, thief=True, weight=150)
    assert server.get_saved_profiles(ann) == {"Ida": expected}


async def test_a_rejected_modal_reopens_with_its_submitted_values(ann):
    modal = await ann.click_button("Make my own", (await ann("climber create")).message)
    error_reply = await ann.submit_modal(modal, name="Ada", scores="12 16")
    assert "three scores" in error_reply.error_message
    modal = await ann.click_button("Back to the form", error_reply.message)
    assert (modal.modal_fields["name"], modal.modal_fields["scores"]) == ("Ada", "12 16")
    profile_reply = await ann.submit_modal(modal, name="Ada", scores="12 16 14")
    error_reply = await ann.submit_modal(
        await ann.click_button("Gear and details", profile_reply.message), weight="70 kg"
    )
    assert "kilograms" in error_reply.error_message
    assert (await ann.click_button("Back to the form", error_reply.message)).modal_fields["weight"] == "70 kg"


async def test_a_modal_accepts_only_one_armor(server, ann):
    await server.admin("settings", rules="2e")
    modal = await ann.click_button("Make my own", (await ann("climber create")).message)
    assert (
        "Pick one armour"
        in (await ann.submit_modal(modal, name="Ada", ticks=["armor=chain", "armor=plate"])).error_message
    )


async def test_deleting_requires_confirmation_and_does_not_modify_the_climb(party, server, ann):
    prompt = await ann("climber delete", climber="Ada")
    assert not prompt.changed
    profile_reply = await ann("climber show")
    assert "Deleted Ada" in (await ann.click_button("Delete", prompt.message)).text
    assert not server.get_saved_profiles(ann) and server.get_climber("Ada").owner_id == ann.id
    assert "has been deleted" in (await ann.click_button("Edit", profile_reply.message)).error_message


async def test_another_users_climber_is_inaccessible(party, bob):
    for command in ("climber show", "climber edit", "climber use", "climber rest", "climber delete", "climber export"):
        assert "no climber named Ada" in (await bob(command, climber="Ada")).error_message


async def test_an_export_imports_as_the_same_climber(server, ann, bob):
    record = save_climber(ann, "K'ära", armor="chain", race="dwarf", saves=("str", "con"))
    name, content = await (await ann("climber export")).read_attachment()
    assert name == "k-ara.toml"
    await bob("climber import", file=(name, content))
    assert server.get_saved_profiles(bob) == {"K'ära": record.profile}


@pytest.mark.parametrize(
    ("export", "source"), [(build_foundry_actor(), "Foundry"), (build_beyond_character(), "D&D Beyond")]
)
async def test_importing_again_updates_the_climber_and_preserves_fields_absent_from_the_file(
    server, ann, export, source
):
    file, name = ("sheet.json", json.dumps(export).encode()), export["name"]
    assert f"Imported from {source}" in (await ann("climber import", file=file)).text
    await ann("climber edit", field="dex", value="3")
    await ann("climber edit", field="pitons", value="2")
    assert "Updated" in (await ann("climber import", file=file)).text
    assert [
        (profile.name, profile.dexterity, profile.pitons) for profile in server.get_saved_profiles(ann).values()
    ] == [(name, 16, 2)]


async def test_a_file_that_cannot_be_read_imports_nothing(ann):
    assert "PDF" in (await ann("climber import", file=("sheet.pdf", b"%PDF-1.7\n"))).error_message
    misspelled_toml = b'[[climbers]]\nname = "Ada"\ndexx = 16'
    assert "dexx" in (await ann("climber import", file=("ada.toml", misspelled_toml))).error_message


@pytest.mark.parametrize(("is_saved", "expected"), [(False, ("10 10 10", "1", "10")), (True, ("16 16 14", "5", "30"))])
async def test_a_blank_field_saves_its_placeholder(server, ann, is_saved, expected):
    if is_saved:
        save_climber(ann, "Ada", level=5)
        modal = await ann.click_button("Edit", (await ann("climber show")).message)
    else:
        modal = await ann.click_button("Make my own", (await ann("climber create")).message)
    fields = (label["component"] for label in modal.result.modal["components"])
    assert tuple(field["placeholder"] for field in fields if field.get("placeholder")) == expected
    await ann.submit_modal(modal, name="Ada", scores="", level="", hp="")
    ada = server.get_saved_profiles(ann)["Ada"]
    assert (f"{ada.strength} {ada.dexterity} {ada.constitution}", str(ada.level), str(ada.hp)) == expected
