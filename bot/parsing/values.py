"""Parsers for primitive values: text, numbers and lists."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from bot.formatting.text import truncate_text
from rules.errors import UserError

FEET_PATTERN = r"ft\.?|feet|foot|['’′]"
METRES_PATTERN = r"met(?:re|er)s?|m\.?"
# The only decimal comma that a list accepts, as in "4,5 m". "3,6 m" is more likely two items.
HALF_METRE_PATTERN = rf",5(?=[ -]?(?:{METRES_PATTERN})(?![a-z]))"

_LIST_SEPARATOR_PATTERN = re.compile(rf"(?!(?<=\d){HALF_METRE_PATTERN})[,;]", re.IGNORECASE)
_FEET_PER_METRE = 5 / 1.5  # the rate of the rulebooks' metric editions
# In "4,5 m" the comma is a decimal separator. In "1,200 m" and "3,6,9 m" it is not.
_DECIMAL_COMMA_PATTERN = re.compile(rf"(?<![\d,.])(\d+),(?=\d\d?[ -]?(?:{METRES_PATTERN})(?![a-z]))", re.IGNORECASE)
_MINUS_SIGNS = str.maketrans("−–", "--")
_MAX_QUOTE_LENGTH = 40
_MAX_INTEGER = 10**18
_ZERO_WIDTH_PATTERN = re.compile("[\u200b\u2060\ufeff]")
# Control characters, lone surrogates, and bidirectional overrides and isolates.
_CONTROL_CHARACTER_PATTERN = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
# Three decimal places are rejected, because many locales read 1.200 as 1200.
_AMOUNT_PATTERN = re.compile(
    r"(?P<before>[a-z. ]*?[a-z][.:]? ?)?"
    r"(?P<number>[-+]?(?:[1-9]\d{0,2}(?:[, ]\d{3}){1,3}|\d{1,12})(?:\.\d{1,2})?)"
    r"[ -]?(?P<after>\D*)"
)


@contextmanager
def prefix_errors(location: str) -> Iterator[None]:
    """Prefix the message of any `UserError` raised in the block with `location`."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{location}: {error}") from None


def quote_text(text: str) -> str:
    """Return `text` quoted, truncated and without control characters, for use in an error message."""
    return '"' + _CONTROL_CHARACTER_PATTERN.sub("\ufffd", truncate_text(text, _MAX_QUOTE_LENGTH)) + '"'


def normalize_text(text: str) -> str:
    """Return `text` in NFC, with whitespace collapsed and zero-width spaces removed."""
    return " ".join(unicodedata.normalize("NFC", _ZERO_WIDTH_PATTERN.sub("", text)).split())


def parse_text(key: str, value: object) -> str:
    if isinstance(value, list | tuple | dict):
        raise UserError(f"{key} takes one value, not a {'table' if isinstance(value, dict) else 'list'}.")
    if isinstance(value, int) and abs(value) > _MAX_INTEGER:
        raise UserError(f"{key} is far too large a number.")
    text = normalize_text(str(value).lower() if isinstance(value, bool) else str(value))
    if _CONTROL_CHARACTER_PATTERN.search(text):
        raise UserError(f"{key} {quote_text(text)} holds a control character. Type it again rather than pasting it.")
    return text


def parse_amount(key: str, value: object, unit_pattern: str = "") -> float:
    """Return `value` as a number. It may have a prefix or suffix that matches `unit_pattern`."""
    text = parse_text(key, value)
    if match := _AMOUNT_PATTERN.fullmatch(unicodedata.normalize("NFKC", text).lower().translate(_MINUS_SIGNS)):
        affixes = [affix.strip(" :") for affix in match.group("before", "after") if affix]
        if all(re.fullmatch(unit_pattern, affix) for affix in affixes):
            return float(re.sub("[, ]", "", match["number"]))
        if re.fullmatch(unit_pattern, "lb") and re.fullmatch(r"kgs?|kilo\w*", match["after"]):
            raise UserError(f"{key} {quote_text(text)} is in kilograms. Give pounds: 10 kg is about 22 lb.")
    unit = " of feet or metres" if unit_pattern in (FEET_PATTERN, METRES_PATTERN) else ""
    raise UserError(f"{key} must be a plain number{unit}, not {quote_text(text)}.")


def parse_integer(key: str, value: object, unit_pattern: str = "") -> int:
    amount = parse_amount(key, value, unit_pattern)
    if not amount.is_integer():
        raise UserError(f"{key} must be a whole number, not {amount:,}.")
    return int(amount)


def parse_length(key: str, value: object) -> int:
    """Return `value` in feet. A value in metres is converted at 1.5 m to 5 ft, and rounded to the nearest foot."""
    text = parse_text(key, value)
    if is_metric(text):
        metres = parse_amount(key, _DECIMAL_COMMA_PATTERN.sub(r"\1.", text), METRES_PATTERN)
        return math.floor(metres * _FEET_PER_METRE + 0.5)
    return parse_integer(key, text, FEET_PATTERN)


def is_metric(text: str) -> bool:
    return bool(re.search(rf"\d[ -]?(?:{METRES_PATTERN})$", unicodedata.normalize("NFKC", text), re.IGNORECASE))


def parse_list(key: str, value: object) -> list[object]:
    """Return `value` as a list, splitting text at commas and semicolons. Blank text and "none" give an empty list."""
    if isinstance(value, list | tuple):
        return list(value)
    text = parse_text(key, value)
    return (
        [] if text.lower() == "none" else [item.strip() for item in _LIST_SEPARATOR_PATTERN.split(text) if item.strip()]
    )
