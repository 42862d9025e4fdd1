"""The route modal's text format, one pitch per line: `40 rock damp perch pitons 10, 20 | A note for the arrival`.

A line that begins with `!` is a hazard of the preceding pitch.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from bot.formatting.hazards import format_hazard
from bot.parsing.alias_table import AliasTable, normalize_alias
from bot.parsing.aliases import CONDITIONS, LEDGES, SURFACES
from bot.parsing.fields import parse_pitch
from bot.parsing.hazards import parse_hazard_line, validate_pitch_hazards
from bot.parsing.values import (
    FEET_PATTERN,
    HALF_METRE_PATTERN,
    METRES_PATTERN,
    is_metric,
    normalize_text,
    prefix_errors,
    quote_text,
)
from rules.base import replace
from rules.errors import UserError
from rules.route import Pitch, Route

_EXAMPLE_LINE = "40 rock damp perch"
_MAX_PHRASE_WORDS = 3  # as in "rope and wall"

_FLAGS = AliasTable[str](("traverse", "hidden"))
_CHOICES_BY_KEY: dict[str, AliasTable[Any]] = {"surface": SURFACES, "condition": CONDITIONS, "ledge": LEDGES}
_KEYWORDS = AliasTable[str]((*SURFACES.names, *CONDITIONS.names, *LEDGES.names, *_FLAGS.names, "dc", "pitons"))

_UNIT_PATTERN = rf"(?:[ -]?(?:{FEET_PATTERN}|{METRES_PATTERN})(?![a-z]))?"
_DISTANCE_PATTERN = rf"-?\d+(?:\.\d+|{HALF_METRE_PATTERN})?{_UNIT_PATTERN}"
_BULLET_PATTERN = re.compile(r"^(?:[-*•]|(?:pitch )?\d+[.):]) (?=\d)", re.IGNORECASE)
_HEIGHT_PATTERN = re.compile(rf"-?\d+(?:[.,]\d+| \d{{3}}\b)*{_UNIT_PATTERN}", re.IGNORECASE)
_THOUSANDS_PATTERN = re.compile(r"\b\d,\d{3}\b")
_DC_PATTERN = re.compile(r"\bdc ?[:=]? ?(-?\d+(?:\.\d+)?)", re.IGNORECASE)
_PITONS_PATTERN = re.compile(
    rf"\bpitons?(?: at| ?[:=])? ?({_DISTANCE_PATTERN}(?:(?: ?, ?|,? and | ){_DISTANCE_PATTERN})*)", re.IGNORECASE
)


def parse_pitch_lines(text: str) -> tuple[Pitch, ...]:
    pitches: list[Pitch] = []
    for line_number, line in enumerate(map(normalize_text, text.splitlines()), 1):
        with prefix_errors(f"Line {line_number}"):
            if line.startswith("!"):
                if not pitches:
                    raise UserError("A hazard goes on the line beneath its pitch. Write the pitch first.")
                hazards = (*pitches[-1].hazards, parse_hazard_line(line))
                validate_pitch_hazards(hazards)
                pitches[-1] = replace(pitches[-1], hazards=hazards)
            elif line:
                pitches.append(_parse_line(line))
    if not pitches:
        raise UserError(f"A route needs at least one pitch. Write one a line, such as: {_EXAMPLE_LINE}")
    return Route(tuple(pitches)).pitches  # `Route` validates the pitch count and the total length


def format_pitch_lines(pitches: Iterable[Pitch]) -> str:
    return "\n".join(map(_format_pitch, pitches))


def _parse_line(line: str) -> Pitch:
    description, _, note = _BULLET_PATTERN.sub("", line).partition("|")
    height = _HEIGHT_PATTERN.match(description)
    if not height:
        hazard_hint = ". A hazard begins with a ! sign." if ":" in line else ""
        raise UserError(f"{quote_text(line)} must begin with its height in feet, such as: {_EXAMPLE_LINE}{hazard_hint}")
    values: dict[str, object] = {"height": height[0], "note": note}
    if re.search("!.*:", description):
        raise UserError("A hazard goes on a line of its own, beneath its pitch. A note goes after a | sign.")
    for key, value in _parse_attributes(description[height.end() :]):
        if values.setdefault(key, value) != value:
            raise UserError(f"{key} is given twice. Keep one, or give each pitch a line of its own.")
    pitch = parse_pitch(values)
    if is_metric(height[0]) and any(
        distance[-1].isdigit()
        for distance in re.findall(_DISTANCE_PATTERN, " ".join(_PITONS_PATTERN.findall(description)), re.IGNORECASE)
    ):
        raise UserError("On a pitch in metres, give each piton its unit, such as pitons 3 m, 6 m.")
    for piton_list in _PITONS_PATTERN.findall(description):
        for number in _THOUSANDS_PATTERN.findall(piton_list):
            if int(number.replace(",", "")) <= pitch.height:
                raise UserError(
                    f"pitons {quote_text(number)} could be one number or two. Drop the comma, or add a space."
                )
    return pitch


def _parse_attributes(text: str) -> Iterator[tuple[str, object]]:
    """Yield each key and value in `text`, the part of a line after the height. Their order is arbitrary."""
    yield from (("dc", dc) for dc in _DC_PATTERN.findall(text))
    yield from (
        ("pitons", re.findall(_DISTANCE_PATTERN, piton_list, re.IGNORECASE))
        for piton_list in _PITONS_PATTERN.findall(text)
    )
    words = [
        word
        for word in re.split("[ ,;]", _DC_PATTERN.sub(" ", _PITONS_PATTERN.sub(" ", text)))
        if normalize_alias(word)
    ]
    while words:
        word_count, key, value = _parse_leading_phrase(words[:_MAX_PHRASE_WORDS])
        yield key, value
        del words[:word_count]


def _parse_leading_phrase(words: list[str]) -> tuple[int, str, object]:
    """Return the word count, key and value of the longest known phrase at the start of `words`."""
    for word_count in range(len(words), 0, -1):
        phrase = " ".join(words[:word_count])
        if flag := _FLAGS.find(phrase):
            return word_count, flag, True
        for key, choices in _CHOICES_BY_KEY.items():
            if choice := choices.find(phrase):
                return word_count, key, choice
    raise UserError(f"{quote_text(words[0])} is not understood. {_suggest_fix(normalize_alias(words[0]))}")


def _suggest_fix(word: str) -> str:
    if word == "ledge":
        return "For a ledge at the end, write perch or wide. For a wall with ledges all the way, write ledges."
    if word in ("dc", "piton", "pitons") or word[0].isdigit():
        return "After the height, numbers are written as dc 18 or pitons 10, 20."
    return f"{_KEYWORDS.format_suggestion(word)} A note goes after a | sign."


def _format_pitch(pitch: Pitch) -> str:
    parts = (
        f"{pitch.height} {pitch.surface}",
        pitch.condition != "dry" and pitch.condition,
        pitch.dc is not None and f"dc {pitch.dc}",
        pitch.traverse and "traverse",
        pitch.ledge != "none" and pitch.ledge,
        pitch.hidden and "hidden",
        pitch.pitons and f"pitons {', '.join(map(str, pitch.pitons))}",
        pitch.note and f"| {pitch.note}",
    )
    hazard_lines = (f"! {format_hazard(hazard)}" for hazard in pitch.hazards)
    return "\n".join((" ".join(part for part in parts if part), *hazard_lines))
