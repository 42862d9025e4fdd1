"""Parsing of hazards, from a table of keys or from one line: `Rockfall: DC 13 Dex save, 2d6, half, each round`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from bot.parsing import aliases, fields
from bot.parsing.alias_table import AliasTable
from bot.parsing.values import parse_integer, parse_text, quote_text
from rules import limits
from rules.errors import UserError
from rules.hazards import Hazard, HazardTiming, validate_hazard
from rules.profile import Ability

HAZARD_KEYS = AliasTable[str](Hazard.__struct_fields__)
EXAMPLE_HAZARD_LINE = "Rockfall: DC 13 Dex save, 2d6, half, each round"

_TIMINGS = AliasTable[HazardTiming](
    get_args(HazardTiming),
    {"enter": ["once", "entry", "entering"], "round": ["turn"]},
    "^(each|every|per|on)(?=round|turn|ent)",
)
_MAX_LINE_LENGTH = 300

_DAMAGE_TYPE = (
    r"(?:acid|bludgeoning|cold|electricity|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing"
    r"|sonic|thunder)\b"
)
_TERM = r"(?:\d*d)?\d+(?![\d%]| ?%)"
# Possessive, because `_DAMAGE` also joins with "+" and would backtrack exponentially.
_SUM = rf"{_TERM}(?: ?[-+−–] ?{_TERM})*+"
_AVERAGE = r"\d+ ?(?=\()"  # the 7 of "7 (2d6)"
_DAMAGE_PART = (
    rf"(?:(?:{_AVERAGE})?\({_SUM}\)|{_SUM})(?: points of)?"
    rf"(?: ?\[{_DAMAGE_TYPE}\]| {_DAMAGE_TYPE}(?: and {_DAMAGE_TYPE})*)?(?: damage| dmg)?"
)
_DAMAGE = rf"{_DAMAGE_PART}(?:(?: ?\+ ?| plus ){_DAMAGE_PART})*"
_ABILITY = r"(?:str(?:ength)?|dex(?:terity)?|con(?:stitution)?)"
_SAVE_NOUN = r"(?: save| saving throw)"
_DC = r"dc ?[:=]? ?\d+"
_ON_SAVE = r"(?: on an?| on| with an?) (?:success(?:ful (?:save|saving throw|one))?|save)"

# The key that each clause sets, its pattern, and its value (None for the matched text). The first match wins.
_CLAUSES: tuple[tuple[str, str, object], ...] = (
    ("chance", r"(?:an? )?(?P<value>\d+) ?(?:%|per ?cent)(?: chance)?", None),
    ("save", rf"(?:(?:make|succeed on) )?(?:an? )?(?P<value>{_DC} {_ABILITY}{_SAVE_NOUN}?)", None),
    (
        "save",
        rf"(?P<value>{_ABILITY}{_SAVE_NOUN}?(?: ?\({_DC}\)|,? {_DC}| \d+(?! ?[(%]| {_DAMAGE_TYPE}| damage)))",
        None,
    ),
    ("damage", rf"(?:(?:or )?tak(?:es?|ing) |or )?(?P<value>{_DAMAGE})(?: on a fail(?:ure|ed save)?)?", None),
    ("half", rf"(?:(?:save )?for |or )?(?:half|halves|halved)(?: as much)?(?: damage)?(?:{_ON_SAVE})?", True),
    ("half", rf"negates|(?:none|no damage){_ON_SAVE}", False),
    ("dislodge", r"(?:no|does not|doesn['’]t) dislodge", False),
    ("dislodge", r"dislodges?", True),
    ("when", r"(?:each|every|per|once (?:a|per)) (?:round|turn)", "round"),
    ("when", r"once|on (?:entry|entering|enter)", "enter"),
)
_SEPARATOR_PATTERN = re.compile(r"(?:[ ,;.()]|and\b)*", re.IGNORECASE)
# The name ends at the last colon, except one that follows "DC".
_NAME_PATTERN = re.compile(r"!? ?(?P<name>.*)(?<!\bdc):(?P<clauses>.*)", re.IGNORECASE)


def parse_hazard_line(text: str) -> Hazard:
    """Return the hazard in `text`: a name, a colon, then clauses in any order. Raise `UserError` for any other text."""
    line = parse_text("hazard", text)
    if len(line) > _MAX_LINE_LENGTH:
        raise UserError(f"A hazard has at most {_MAX_LINE_LENGTH} characters, and this has {len(line):,}.")
    if not (match := _NAME_PATTERN.fullmatch(line)):
        raise UserError(f"A hazard begins with its name and a colon, such as: {EXAMPLE_HAZARD_LINE}")
    if not match["clauses"]:
        raise UserError(f"Say what the hazard does after the colon, such as: {EXAMPLE_HAZARD_LINE}")
    values: dict[str, object] = {"name": match["name"]}
    for key, value in _parse_clauses(match["clauses"]):
        if key in values:
            raise UserError(f"The hazard's {key} is given twice. Keep one, or write two hazards.")
        values[key] = value
    return parse_hazard(values)


def parse_hazard(values: Mapping[str, object]) -> Hazard:
    """Return the hazard with the keys and raw values in `values`. Raise `UserError` if it is not valid."""
    given = HAZARD_KEYS.parse_keys(values)
    if "name" not in given:
        raise UserError("A hazard needs a name.")
    hazard = Hazard(
        fields.parse_name(given["name"]),
        _TIMINGS.parse_value("when", given.get("when", "enter")),
        parse_integer("chance", given.get("chance", 100), "%|per ?cent"),
        parse_save(given["save"]) if "save" in given else None,
        _parse_damage(given.get("damage", "")),
        fields.parse_boolean("half", given.get("half", False)),
        fields.parse_boolean("dislodge", given.get("dislodge", True)),
    )
    validate_hazard(hazard)
    return hazard


def parse_save(value: object) -> tuple[Ability, int]:
    """Return the ability and DC in text such as "dex 13" or "DC 13 Dexterity save"."""
    text = parse_text("save", value)
    numbers = re.findall(r"[-+]?\d+", text)
    ability = aliases.ABILITIES.find(re.sub(r"(?i)\bdc(?![a-z])|\d+|saving throw", "", text))
    if len(numbers) != 1 or not numbers[0].isdigit() or not ability:
        raise UserError(f"save must name str, dex or con and a DC, such as dex 13, and not {quote_text(text)}.")
    return ability, fields.parse_number("dc", numbers[0])


def validate_pitch_hazards(hazards: Sequence[Hazard]) -> None:
    """Raise `UserError` if `hazards` are too many for one pitch, or if two share the name that identifies them."""
    if len(hazards) > limits.MAX_HAZARDS_PER_PITCH:
        raise UserError(f"A pitch has at most {limits.MAX_HAZARDS_PER_PITCH} hazards, and this has {len(hazards):,}.")
    names = [hazard.name.casefold() for hazard in hazards]
    for hazard in hazards:
        if names.count(hazard.name.casefold()) > 1:
            raise UserError(f"Two hazards on this pitch are named {quote_text(hazard.name)}. Rename one.")


def _parse_damage(value: object) -> str:
    """Return `value` in dice notation, labelled with its damage types: "7 (2d6) fire damage" gives "2d6 fire"."""
    text = parse_text("damage", value).lower()
    if text in ("", "none"):
        return ""
    if len(text) > _MAX_LINE_LENGTH or not re.fullmatch(_DAMAGE, text):
        raise UserError(
            f"A hazard's damage is a sum of plain dice and numbers, such as 2d6+1d4+2, and not {quote_text(text)}."
        )
    sums = re.findall(_SUM, re.sub(_AVERAGE, "", text))
    if any(re.match(r"\d+ ?[-−–]", dice_sum) for dice_sum in sums):
        raise UserError(f"damage {quote_text(text)} looks like a range. Give dice, such as 2d6 for 2-12.")
    expression = "+".join(sums)
    damage_types = " and ".join(dict.fromkeys(re.findall(_DAMAGE_TYPE, text)))
    return f"{re.sub('[−–]', '-', expression.replace(' ', ''))} {damage_types}".strip()


def _parse_clauses(text: str) -> Iterator[tuple[str, object]]:
    """Yield the key and raw value of each clause in `text`."""
    while text := _SEPARATOR_PATTERN.sub("", text, count=1):
        for key, pattern, value in _CLAUSES:
            if match := re.match(rf"(?:{pattern})(?![^ ,;.()]|[.,]\d)", text, re.IGNORECASE):
                yield key, match["value"] if value is None else value
                text = text[match.end() :]
                break
        else:
            raise UserError(
                f"{quote_text(text)} is not understood. A hazard takes a Str, Dex or Con save (DC 13 Dex save), "
                "damage (2d6), half, a chance (25%), no dislodge, and once or each round."
            )
