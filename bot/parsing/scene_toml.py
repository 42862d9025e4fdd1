"""Scenes as TOML. A route file is a scene without climbers, and a climber file is one without pitches."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
import tomli_w

from bot.formatting.text import format_list, truncate_text
from bot.parsing import fields, file_decoding
from bot.parsing.alias_table import AliasTable
from bot.parsing.aliases import (
    CLIMBER_KEYS,
    FOLLOW_STYLES,
    OPTION_KEYS,
    PITCH_KEYS,
    PITCH_TABLE_KEYS,
    PLAN_KEYS,
    SCENE_KEYS,
)
from bot.parsing.hazards import HAZARD_KEYS, parse_hazard, parse_hazard_line, validate_pitch_hazards
from bot.parsing.house_rules import parse_house_rules
from bot.parsing.values import parse_list, parse_text, prefix_errors, quote_text
from rules import limits
from rules.actions import DEFAULT_GAP
from rules.base import replace
from rules.errors import UserError
from rules.hazards import Hazard
from rules.options import RuleOptions
from rules.plan import Plan
from rules.route import Route
from rules.ruleset_spec import list_differences
from rules.rulesets import BASE_RULESETS, DEFAULT_RULES
from rules.scene import PartyMember, Scene

TomlTable = Mapping[str, object]

_LOCATIONS_BY_KEY_TABLE = {
    SCENE_KEYS: "at the top of the file, before any heading",
    PITCH_TABLE_KEYS: "under a [[pitches]] heading",
    CLIMBER_KEYS: "under a [[climbers]] heading",
    OPTION_KEYS: "under an [options] heading",
    PLAN_KEYS: "under a [plan] heading",
    HAZARD_KEYS: "under a [[pitches.hazards]] heading",
}


def parse_scene_file(data: bytes) -> Scene:
    text = file_decoding.decode_file(data, "a route or scene in TOML")
    if file_decoding.is_json(text):
        raise UserError(
            "This file is JSON, and a route or scene is TOML. If it is a character, import it as a climber."
        )
    return parse_scene(text)


def parse_scene(text: str) -> Scene:
    document = _parse_table(file_decoding.parse_toml(text), SCENE_KEYS)
    route = _parse_route(document)
    party = _parse_party(_list_tables(document, "climbers", limits.MAX_CLIMBERS_PER_CLIMB))
    if route is None and not party:
        raise UserError("This file has no pitches and no climbers. Add a [[pitches]] or a [[climbers]] table.")
    rules = fields.parse_rules(document["rules"]) if "rules" in document else None
    options = _parse_options(_get_table(document, "options"))
    if house_rules := _get_table(document, "house_rules"):
        with prefix_errors("House rules"):
            spec = parse_house_rules(house_rules, rules or DEFAULT_RULES)
            if rules not in (None, spec.key):
                raise UserError(f"They extend {spec.key}, and rules is {rules}. Delete rules or extends.")
        rules, options = spec.key, replace(options, house_rules=spec)
    return Scene(
        route=route,
        rules=rules,
        options=options,
        plan=_parse_plan(_get_table(document, "plan"), party) if "plan" in document else None,
        party=party,
        rope=_parse_rope(document.get("rope", ()), party),
        gap=fields.parse_number("gap", document.get("gap", DEFAULT_GAP)),
    )


def format_scene(scene: Scene) -> str:
    """Return `scene` as TOML, omitting default values and each pitch's `roped` flag."""
    values = msgspec.to_builtins(scene)
    document = values.pop("route", {}) | values
    pitches, options, party = document.pop("pitches", ()), document.pop("options", {}), document.pop("party", ())
    plan, house_rules = document.pop("plan", {}), _serialize_house_rules(scene)
    options.pop("house_rules", None)
    if house_rules:
        del document["rules"]  # `extends` replaces it, and also accepts the generic d20 ruleset
    blocks = [
        _format_table(document, SCENE_KEYS),
        "[options]\n" + _format_table(options, OPTION_KEYS) if options else "",
        "[house_rules]\n" + _format_pairs(house_rules.items()) if house_rules else "",
        "[plan]\n" + _format_table(plan, PLAN_KEYS) if plan else "",
        *(block for pitch in pitches for block in _format_pitch_tables(pitch)),
        *("[[climbers]]\n" + _format_table(member["profile"] | member, CLIMBER_KEYS) for member in party),
    ]
    return "\n".join(filter(None, blocks))


def _serialize_house_rules(scene: Scene) -> dict[str, object]:
    """Return the `[house_rules]` table of `scene`, which is empty unless they extend its ruleset."""
    spec = scene.options.house_rules
    if not spec or spec.key != scene.rules:
        return {}
    return {"extends": spec.key, **list_differences(spec, BASE_RULESETS[spec.key].spec)}


def _format_pitch_tables(pitch: Mapping[str, Any]) -> Iterator[str]:
    yield "[[pitches]]\n" + _format_table(pitch, PITCH_KEYS)
    for hazard in pitch.get("hazards", ()):
        save = {"save": " ".join(map(str, hazard["save"]))} if "save" in hazard else {}
        yield "[[pitches.hazards]]\n" + _format_table(hazard | save, HAZARD_KEYS)


def _get_table(document: TomlTable, key: str) -> TomlTable:
    table = document.get(key, {})
    if not isinstance(table, dict):
        raise UserError(f"{key} must be one table. Begin it with {'an' if key == 'options' else 'a'} [{key}] heading.")
    return table


def _parse_table(table: TomlTable, keys: AliasTable[str]) -> dict[str, object]:
    # A TOML key belongs to the preceding table header, so misplaced keys are common.
    for raw_key in table:
        locations = [location for key_table, location in _LOCATIONS_BY_KEY_TABLE.items() if key_table.find(raw_key)]
        if locations and not keys.find(raw_key):
            raise UserError(
                f"{quote_text(raw_key)} is in the wrong place. Move it so that it is {format_list(locations, 'or')}."
            )
    return keys.parse_keys(table)


def _list_tables(document: TomlTable, key: str, max_count: int) -> list[TomlTable]:
    value = document.get(key, [])
    tables: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(table, dict) for table in tables):
        raise UserError(f"{key} must be tables. Begin each with a [[{key}]] heading.")
    if len(tables) > max_count:
        raise UserError(f"A climb has at most {max_count} {key}, and this file has {len(tables):,}.")
    return tables


def _parse_route(document: TomlTable) -> Route | None:
    name = parse_text("name", document.get("name", "")) and fields.parse_name(document["name"])
    direction = fields.parse_direction(document.get("direction", "up"))
    drop = fields.parse_number("drop", document.get("drop", 0))
    pitches = []
    for number, table in enumerate(_list_tables(document, "pitches", limits.MAX_PITCHES), 1):
        with prefix_errors(f"Pitch {number}"):
            values = _parse_table(table, PITCH_TABLE_KEYS)
            hazards = _parse_hazards(values.pop("hazards", []))
            pitches.append(replace(fields.parse_pitch(values), hazards=hazards))
    return Route(tuple(pitches), name, direction, drop) if pitches else None


def _parse_hazards(value: object) -> tuple[Hazard, ...]:
    """Return the hazards in `value`, each of which is a table or a line of text."""
    hazards: list[Hazard] = []
    for number, item in enumerate(value if isinstance(value, list) else [value], 1):
        with prefix_errors(f"Hazard {number}"):
            if isinstance(item, dict):
                hazards.append(parse_hazard(_parse_table(item, HAZARD_KEYS)))
            else:
                hazards.append(parse_hazard_line(parse_text("hazard", item)))
        validate_pitch_hazards(hazards)
    return tuple(hazards)


def _parse_options(table: TomlTable) -> RuleOptions:
    with prefix_errors("Options"):
        return fields.parse_options(_parse_table(table, OPTION_KEYS))


def _parse_plan(table: TomlTable, party: tuple[PartyMember, ...]) -> Plan:
    with prefix_errors("Plan"):
        values = _parse_table(table, PLAN_KEYS)
        if "leader" not in values:
            raise UserError("A plan needs a leader.")
        belayer = parse_text("belayer", values.get("belayer", ""))
        return Plan(
            _resolve_climber_name("leader", parse_text("leader", values["leader"]), party),
            _resolve_climber_name("belayer", belayer, party) if belayer else None,
            fields.parse_number("piton_every", values.get("piton_every", 0)),
            FOLLOW_STYLES.parse_value("follow", values.get("follow", "belayed")),
        )


def _parse_party(tables: list[TomlTable]) -> tuple[PartyMember, ...]:
    party: dict[str, PartyMember] = {}
    for number, table in enumerate(tables, 1):
        with prefix_errors(f"Climber {_get_display_name(table) or number}"):
            member = _parse_member(_parse_table(table, CLIMBER_KEYS))
        name = member.profile.name
        if party.setdefault(name.casefold(), member) is not member:
            raise UserError(f"Two climbers are named {quote_text(name)}. Give each a name of their own.")
    return tuple(_resolve_belays(tuple(party.values())))


def _get_display_name(table: TomlTable) -> str:
    """Return the name in the unvalidated `table` for use in error messages, or "" if it has no printable name."""
    name = next((value for key, value in table.items() if CLIMBER_KEYS.find(key) == "name"), "")
    return truncate_text(name.strip(), limits.MAX_NAME_LENGTH) if isinstance(name, str) and name.isprintable() else ""


def _parse_member(values: dict[str, object]) -> PartyMember:
    piton_every = fields.parse_number("piton_every", values.pop("piton_every", 0))
    belays = parse_text("belays", values.pop("belays", ""))
    return PartyMember(fields.parse_profile(values), piton_every, belays or None)


def _resolve_belays(party: tuple[PartyMember, ...]) -> Iterator[PartyMember]:
    for member in party:
        with prefix_errors(f"Climber {member.profile.name}"):
            belays = member.belays and _resolve_climber_name("belays", member.belays, party)
            if belays == member.profile.name:
                raise UserError("No one can belay themselves. Put belays on the climber who holds the rope.")
        yield replace(member, belays=belays)


def _parse_rope(value: object, party: tuple[PartyMember, ...]) -> tuple[str, ...]:
    rope: list[str] = []
    for item in parse_list("rope", value):
        name = _resolve_climber_name("rope", parse_text("rope", item), party)
        if name in rope:
            raise UserError(f"rope names {quote_text(name)} twice. List each climber once, leader first.")
        rope.append(name)
    if len(rope) == 1:
        raise UserError(f"rope names only {quote_text(rope[0])}. List at least two climbers, leader first.")
    return tuple(rope)


def _resolve_climber_name(key: str, text: str, party: tuple[PartyMember, ...]) -> str:
    names = {member.profile.name.casefold(): member.profile.name for member in party}
    if name := names.get(text.casefold()):
        return name
    suggestion = (
        AliasTable(names.values()).format_suggestion(text) if names else "Add them under a [[climbers]] heading."
    )
    raise UserError(f"{key} names {quote_text(text)}, who is not a climber in this file. {suggestion}")


def _format_table(values: TomlTable, keys: AliasTable[str]) -> str:
    return _format_pairs((key, values[key]) for key in keys.names if key in values)


def _format_pairs(pairs: Iterable[tuple[str, object]]) -> str:
    return "".join(f"{key} = {_format_value(value)}\n" for key, value in pairs)


def _format_value(value: object) -> str:
    # tomli-w would write each list item on a separate line.
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_format_value, value))}]"
    if isinstance(value, dict):
        return f"{{ {', '.join(_format_pairs(value.items()).splitlines())} }}"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return tomli_w.dumps({"value": value}).removeprefix("value = ").removesuffix("\n")
