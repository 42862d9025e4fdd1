import json

import pytest
from msgspec.structs import fields

from bot.importers import ImportResult, import_character
from bot.parsing.scene_toml import format_scene
from rules.errors import UserError
from rules.profile import Profile
from rules.scene import PartyMember, Scene
from tests.support.character_exports import (
    UNEXPORTED_ATTRIBUTES,
    build_beyond_character,
    build_effect,
    build_foundry_actor,
    build_foundry_item,
    build_modifier,
    import_json,
)
from tests.support.parsing import get_error_message

CLIMBER_TOML = b'[[climbers]]\nname = "Pip"\nSTR = 8\n'


def test_piton_toml_is_imported():
    assert import_character(CLIMBER_TOML) == ImportResult(Profile("Pip", strength=8), "Piton TOML")
    assert import_character(CLIMBER_TOML + b"[[pitches]]\nheight = 5").warnings == (
        "The file's pitches were left out. Import it as a route for those.",
    )


def test_json_with_bom_and_crlf_is_imported():
    text = "\ufeff\r\n" + json.dumps(build_foundry_actor(), indent=2).replace("\n", "\r\n")
    assert import_character(text.encode()) == import_json(build_foundry_actor())


def test_default_values_produce_warnings():
    result = import_json(build_beyond_character(name="Bran " * 10, race=None, weight=None))
    assert result.profile.name == "Bran Bran Bran Bran Bran Bran B…"
    assert result.warnings == (
        "A name has at most 32 characters, so this one was shortened.",
        "The export gives no race, so other was used.",
        "The export gives no weight in pounds, so a new climber gets 200 lb.",
    )


INVALID_FILES = {
    "has 2 climbers": CLIMBER_TOML + CLIMBER_TOML.replace(b"Pip", b"Bo"),
    "has 0 climbers": b"[[pitches]]\nheight = 5",
    "is a PDF": b"%PDF-1.4",
    "is not a character that Piton can read": b'[{"name": "Pip"}]',
    "Make the character public": b'{"success": false, "data": {}}',
    "cut short": json.dumps(build_foundry_actor()).encode()[:-9],
    "too deeply nested": b'{"data":' * 500_000 + b"1" + b"}" * 500_000,  # exceeds every Python's recursion limit
    "not as it should be": json.dumps(build_beyond_character(baseHitPoints=10**30)).encode(),
}


@pytest.mark.parametrize("expected_message", INVALID_FILES)
def test_invalid_file_is_rejected(expected_message):
    assert expected_message in get_error_message(import_character, INVALID_FILES[expected_message])


@pytest.mark.parametrize(("weight", "has_weight"), [(160, True), (None, False)])
def test_missing_attributes_are_profile_attributes(weight, has_weight):
    missing_attributes = import_json(build_beyond_character(weight=weight)).missing_attributes
    assert set(UNEXPORTED_ATTRIBUTES) <= set(missing_attributes) <= {field.name for field in fields(Profile)}
    assert ("weight" not in missing_attributes) == has_weight


def generate_mutations(value, replacement, path=()):
    """Yield `(node_path, copy)` for every node of the JSON `value`, where `copy` has `replacement` at that node."""
    yield path, replacement
    keys = value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        for node_path, child in generate_mutations(value[key], replacement, (*path, key)):
            mutation = value.copy()
            mutation[key] = child
            yield node_path, mutation


BELT = build_foundry_item(
    "equipment", "Belt", build_effect("system.abilities.str.value", 1, "2"), equipped=True, type={"value": "light"}
)
FOUNDRY_EXPORT = build_foundry_actor(BELT, flags={"dnd5e": {"halflingLucky": True}}, img="mira.png")
BEYOND_EXPORT = build_beyond_character(
    {"item": [build_modifier("set", "strength-score", 19, 7)]},
    inventory=[{"equipped": True, "definition": {"id": 7, "name": "Hide", "armorTypeId": 2}}],
    characterValues=[{"typeId": 26, "valueId": "2", "value": 3}],
    preferences={"hitPointType": 1},
    background={"definition": {"grantedFeats": [{"name": "Sailor Ability Score Improvements"}]}},
)


@pytest.mark.parametrize("replacement", [None, True, -1, 10**30, 1e308, "", "x", [], [[]], {}], ids=repr)
@pytest.mark.parametrize(
    ("export", "ignored_path", "required_path"),
    [
        (FOUNDRY_EXPORT, ("img",), ("system", "abilities", "str")),
        ({"data": BEYOND_EXPORT}, ("data", "modifiers", "item", 0, "isGranted"), ("data", "stats", 0)),
    ],
    ids=["foundry", "dnd_beyond"],
)
def test_mutated_export_is_imported_or_rejected(export, ignored_path, required_path, replacement):
    results, error_messages = {}, {}
    for path, mutation in generate_mutations(export, replacement):
        try:
            results[path] = import_json(mutation)
        except UserError as error:
            error_messages[path] = str(error)
    assert results[ignored_path] == import_json(export)
    assert required_path in error_messages
    assert all(0 < len(message) < 250 for message in error_messages.values())
    for result in results.values():
        exported_toml = format_scene(Scene(party=(PartyMember(result.profile),)))
        assert import_character(exported_toml.encode()).profile == result.profile
