"""Finding and removing personal data in any struct, by the marker types of its fields."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

from msgspec import NODEFAULT, Struct, structs

from rules.base import ClimberName, SavedClimberId, UserId, UserName, replace
from rules.state import Climb

T = TypeVar("T")

_DEPENDENT_MARKERS = (UserName, SavedClimberId)  # erased with the `UserId` of the same struct
_MARKERS = (ClimberName, UserId, *_DEPENDENT_MARKERS)


class _Field(NamedTuple):
    name: str
    marker: object  # None if the personal data is in nested structs
    default: object


def collect_user_ids(value: object) -> set[int]:
    """Return every user id in `value`, at any depth."""
    return {item for item, marker in _walk(value, None) if marker is UserId and item}


def list_climbs(value: object) -> list[Climb]:
    """Return every `Climb` in `value`, at any depth, including `value` itself."""
    return [item for item, _ in _walk(value, None) if isinstance(item, Climb)]


def anonymize(value: T, user_id: int, aliases: Mapping[str, str]) -> T:
    """Return `value` without the data of `user_id`, and with each climber name in `aliases` replaced."""

    def anonymize_value(item: Any, marker: object) -> Any:
        if isinstance(item, Struct):
            return anonymize_struct(item)
        if isinstance(item, tuple):
            return tuple(anonymize_value(child, marker) for child in item)
        if isinstance(item, dict):
            return {anonymize_value(key, marker): anonymize_value(child, marker) for key, child in item.items()}
        if marker is ClimberName:
            return aliases.get(item, item)
        return None if marker is UserId and item == user_id else item

    def anonymize_struct(struct: Any) -> Any:
        if isinstance(struct, Climb):  # an NPC cannot rejoin
            struct = replace(struct, departed=tuple(each for each in struct.departed if each.owner_id != user_id))
        struct_type: type[Struct] = type(struct)
        fields = _list_personal_fields(struct_type)
        changes = {field.name: anonymize_value(getattr(struct, field.name), field.marker) for field in fields}
        if any(field.marker is UserId and getattr(struct, field.name) == user_id for field in fields):
            changes |= {field.name: field.default for field in fields if field.marker in _DEPENDENT_MARKERS}
        return replace(struct, **changes)

    anonymized: T = anonymize_value(value, None)
    return anonymized


def _walk(value: Any, marker: object) -> Iterator[tuple[Any, object]]:
    """Yield `value` and each non-empty value in it that can hold personal data, with the marker of its field."""
    if isinstance(value, tuple | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _walk(item, marker)
        return
    yield value, marker
    if isinstance(value, Struct):
        for field in _list_personal_fields(type(value)):
            if child := getattr(value, field.name):
                yield from _walk(child, field.marker)


@cache
def _list_personal_fields(struct_type: type[Struct]) -> list[_Field]:
    """Return the fields of `struct_type` that can hold personal data, directly or in nested structs."""
    annotations = get_type_hints(struct_type, include_extras=True)
    return [
        _Field(field.name, _find_marker(annotations[field.name]), None if field.default is NODEFAULT else field.default)
        for field in structs.fields(struct_type)
        if _has_personal_data(annotations[field.name], set())
    ]


def _find_marker(annotation: object) -> object:
    """Return the marker type that `annotation` is, or that it has as a type argument at any depth, or None."""
    if annotation in _MARKERS:
        return _MARKERS[_MARKERS.index(annotation)]
    return next(filter(None, map(_find_marker, get_args(annotation))), None)


def _has_personal_data(annotation: object, visited_types: set[type]) -> bool:
    children = get_args(annotation)
    if isinstance(annotation, type) and issubclass(annotation, Struct) and annotation not in visited_types:
        visited_types.add(annotation)
        children = tuple(get_type_hints(annotation, include_extras=True).values())
    return annotation in _MARKERS or any(_has_personal_data(child, visited_types) for child in children)
