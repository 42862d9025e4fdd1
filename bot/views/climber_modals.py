"""The two modals of a saved climber. Each shows only the fields that the ruleset uses."""

from itertools import combinations
from typing import get_args

from discord import ui

from bot.parsing.modals import CHECKBOXES_FIELD, DETAIL_FIELDS, ModalValues
from bot.services.references import calculate_crc
from bot.storage.climbers import ClimberRecord
from bot.views.component_ids import ComponentName
from bot.views.modals import build_modal, build_select_field, build_text_field
from rules.profile import Armor, Profile, Race
from rules.rulesets import RULESETS
from rules.rulesets.base import COMMON_FIELDS, Ruleset

CHECKBOX_LABELS = {
    "thief=yes": "Thief",
    "athletics=trained": "Athletics",
    "acrobatics=trained": "Acrobatics",
    "acrobatics=expert": "Acrobatics expertise",
    "saves=str": "Strength saves",
    "saves=dex": "Dexterity saves",
    "saves=con": "Constitution saves",
    "traits=lucky": "Lucky (halfling)",
    "traits=reliable": "Reliable Talent",
    "traits=slow-fall": "Slow Fall",
    **{f"armor={armor}": f"Armour: {armor}" for armor in get_args(Armor) if armor != "none"},
}
_CHECKBOX_KEYS = tuple(dict.fromkeys(value.partition("=")[0] for value in CHECKBOX_LABELS))
DETAIL_LABELS = {
    "race": "Race",
    "load": "Load, from 0 (light) to 3",
    "ranks": "Climb ranks (blank: by level)",
    "climb_walls": "Thief's Climb Walls % (blank: by the book)",
    "exhaustion": "Exhaustion",
    "weight": "Weight with gear, in lb",
    "pitons": "Pitons in a full pack",
}


def build_profile_values(profile: Profile) -> ModalValues:
    """Return the values that prefill either modal with `profile`."""
    fields = profile.to_dict() | {"thief": "yes" if profile.thief else "no"}
    if profile.athletics == "expert":
        fields["athletics"] = "trained"  # they share a checkbox
    values = {
        key: tuple(map(str, value if isinstance(value, tuple) else (value,)))
        for key, value in fields.items()
        if value is not None
    }
    assignments = (f"{key}={item}" for key, items in values.items() for item in items)
    return values | {
        "scores": (f"{profile.strength} {profile.dexterity} {profile.constitution}",),
        CHECKBOXES_FIELD: tuple(assignment for assignment in assignments if assignment in CHECKBOX_LABELS),
    }


def build_basics_modal(ruleset: Ruleset, values: ModalValues, saved: ClimberRecord | None, climb_id: int) -> ui.Modal:
    """Build the modal for `saved`, or for a new climber. Each placeholder is the value that a blank field saves."""
    defaults = build_profile_values(saved.profile if saved else Profile(""))
    keys = [key for key in _CHECKBOX_KEYS if key in ruleset.fields]
    checkboxes = {value: label for value, label in CHECKBOX_LABELS.items() if value.partition("=")[0] in keys}
    fields = [
        build_text_field("Name", "name", values, required=True),
        build_text_field("STR DEX CON", "scores", values, *defaults["scores"]),
        build_text_field("Level", "level", values, *defaults["level"]),
        build_text_field("Hit points", "hp", values, *defaults["hp"]),
    ]
    if checkboxes:
        fields.append(build_select_field("All that apply", CHECKBOXES_FIELD, values, checkboxes, multiple=True))
    title, climber_id = ("Edit your climber", saved.id) if saved else ("A new climber", 0)
    # House rules can change the checkboxes, so the ruleset's key identifies them only for a built-in ruleset.
    keys_crc = calculate_crc(ruleset.key if ruleset is RULESETS.get(ruleset.key) else keys)
    return build_modal(title, fields, ComponentName.BASICS_MODAL, climber_id, climb_id, keys_crc)


def list_checkbox_keys(keys_crc: int) -> tuple[str, ...]:
    """Return the profile keys that a basics modal offered, from the `keys_crc` in its `custom_id`."""
    subsets = (keys for size in range(len(_CHECKBOX_KEYS) + 1) for keys in combinations(_CHECKBOX_KEYS, size))
    keys_by_crc = {calculate_crc(keys): keys for keys in subsets}
    keys_by_crc |= {calculate_crc(key): ruleset.fields for key, ruleset in RULESETS.items()}
    return keys_by_crc.get(keys_crc, ())


def build_details_modal(ruleset: Ruleset, values: ModalValues, climber_id: int) -> ui.Modal:
    races = {race: race.capitalize() for race in get_args(Race)}
    fields = (
        build_select_field(DETAIL_LABELS[key], key, values, races)
        if key == "race"
        else build_text_field(DETAIL_LABELS[key], key, values)
        for key in DETAIL_FIELDS
        if key in (*COMMON_FIELDS, *ruleset.fields)
    )
    return build_modal("Gear and details", fields, ComponentName.DETAILS_MODAL, climber_id)
