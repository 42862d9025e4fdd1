"""The text on each climber's token."""

import unicodedata
from functools import lru_cache

from rules.state import Climb


def get_token_labels(climb: Climb) -> dict[str, str]:
    """Map each name in `climb` to its initials, or to its number if it has none that are unique and drawable."""
    return _choose_labels(tuple(climber.name for climber in climb.climbers))


@lru_cache(maxsize=256)
def _choose_labels(names: tuple[str, ...]) -> dict[str, str]:
    candidates = [_list_initials(name) for name in names]
    labels = {}
    for index, name in enumerate(names):
        others = {label for other in candidates[:index] + candidates[index + 1 :] for label in other}
        labels[name] = next((label for label in candidates[index] if label not in others), str(index + 1))
    return labels


def _list_initials(name: str) -> list[str]:
    """Return the abbreviations of `name` that the font can draw, best first. Accents are removed."""
    decomposed = unicodedata.normalize("NFKD", name)
    words = "".join(character for character in decomposed if character.isalnum() or character.isspace()).split()
    if not words or not words[0][0].isalpha():
        return []
    first = words[0][0].upper()
    second_characters = ["", *(word[0].upper() for word in words[1:]), *words[0][1:].lower()]
    return [label for second in second_characters if len(label := first + second) <= 2 and label.isascii()]
