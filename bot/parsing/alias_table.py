"""Resolution of user input to one of a fixed set of canonical names."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Generic, TypeVar

from bot.formatting.text import format_list
from bot.parsing.values import parse_text, quote_text
from rules.errors import UserError

Name = TypeVar("Name", bound=str)

_DEFAULT_MIN_SIMILARITY = 0.7


def normalize_alias(text: str) -> str:
    """Return `text` case-folded, without spaces or punctuation. "D&D" and "DnD" give the same result."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold().replace("&", "n"))


class AliasTable(Generic[Name]):
    """A set of canonical names and their aliases.

    `ignored_pattern` matches an optional part of a normalized alias, such as the "mail" of "chain mail".
    """

    def __init__(
        self, names: Iterable[Name], aliases: Mapping[Name, Iterable[str]] | None = None, ignored_pattern: str = ""
    ) -> None:
        self.names = tuple(names)
        self._ignored_pattern = re.compile(ignored_pattern)
        self._names_by_alias = {normalize_alias(name): name for name in self.names} | {
            normalize_alias(alias): name for name, name_aliases in (aliases or {}).items() for alias in name_aliases
        }

    def find(self, text: str) -> Name | None:
        normalized = normalize_alias(text)
        return self._names_by_alias.get(normalized) or self._names_by_alias.get(
            self._ignored_pattern.sub("", normalized)
        )

    def find_nearest(self, text: str, min_similarity: float = _DEFAULT_MIN_SIMILARITY) -> Name | None:
        matches = get_close_matches(
            self._ignored_pattern.sub("", normalize_alias(text)), self._names_by_alias, n=1, cutoff=min_similarity
        )
        return self._names_by_alias[matches[0]] if matches else None

    def format_suggestion(self, text: str) -> str:
        """Return a sentence that suggests the name nearest to `text`, or else lists every name."""
        nearest = self.find_nearest(text)
        return f"Did you mean {nearest}?" if nearest else f"Use {format_list(self.names, 'or')}."

    def parse_value(self, key: str, value: object) -> Name:
        text = parse_text(key, value)
        if name := self.find(text):
            return name
        raise UserError(f"{key} cannot be {quote_text(text) if text else 'blank'}. {self.format_suggestion(text)}")

    def parse_keys(self, values: Mapping[str, object]) -> dict[Name, object]:
        """Return the non-None `values` under canonical keys. Raise `UserError` for an unknown or repeated key."""
        raw_keys: dict[Name, str] = {}
        for raw_key, value in values.items():
            key = self.find(raw_key)
            if key is None:
                raise UserError(f"There is no key {quote_text(raw_key)}. {self.format_suggestion(raw_key)}")
            if value is None:
                continue
            if key in raw_keys:
                raise UserError(
                    f"{key} is given twice, as {quote_text(raw_keys[key])} and {quote_text(raw_key)}. Keep one."
                )
            raw_keys[key] = raw_key
        return {key: values[raw_key] for key, raw_key in raw_keys.items()}
