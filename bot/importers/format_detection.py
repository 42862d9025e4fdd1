"""Detection of a character file's format from its content, regardless of its file name."""

import msgspec

from bot.formatting.text import format_count, truncate_text
from bot.importers import dnd_beyond, foundry
from bot.importers.profile_builder import ImportResult
from bot.parsing import file_decoding
from bot.parsing.scene_toml import parse_scene
from bot.parsing.values import prefix_errors
from rules.errors import UserError

_EXPECTED_FORMATS = "a climber in TOML, a Foundry VTT dnd5e actor export or a D&D Beyond character in JSON"
_WRAPPER_KEYS = ("actor", "ddb", "data", "character")  # outermost first
_MAX_DETAIL_LENGTH = 120


def import_character(data: bytes) -> ImportResult:
    """Parse the character file `data` in any supported format. Raise `UserError` if it is unsupported or invalid."""
    if data.startswith(b"%PDF"):
        raise UserError(
            "This file is a PDF, which Piton cannot read. For a D&D Beyond character, set its privacy to Public and "
            "give its link to /climber import. Otherwise type it in with /climber create."
        )
    text = file_decoding.decode_file(data, _EXPECTED_FORMATS)
    if not file_decoding.is_json(text):
        return _parse_toml(text)
    try:
        return _parse_json(msgspec.json.decode(text, type=msgspec.Raw))
    except msgspec.ValidationError as error:
        detail = truncate_text(str(error).replace("`", ""), _MAX_DETAIL_LENGTH)
        raise UserError(f"Part of this export is not as it should be ({detail}). Export the character again.") from None
    except msgspec.DecodeError as error:
        raise UserError(f"This file is damaged or cut short ({error}). Export the character again.") from None
    except RecursionError:
        raise UserError("This JSON is too deeply nested to be a character. Export the character again.") from None


def parse_download(data: bytes) -> ImportResult:
    """Parse `data`, a response from D&D Beyond. Raise `UserError` if it is not a valid character."""
    try:
        members = _decode_members(msgspec.json.decode(data, type=msgspec.Raw))
        if members.get("success") == msgspec.Raw(b"false"):
            raise UserError(dnd_beyond.PRIVATE_CHARACTER_MESSAGE)
        with prefix_errors(dnd_beyond.SOURCE_NAME):
            return dnd_beyond.parse_character(members.get("data", msgspec.Raw(b"null")))
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise UserError(dnd_beyond.CHANGED_FORMAT_MESSAGE) from None


def _parse_toml(text: str) -> ImportResult:
    scene = parse_scene(text)
    if len(scene.party) != 1:
        raise UserError(
            f"This file has {format_count(len(scene.party), 'climber')}. Give it exactly one [[climbers]] table."
        )
    member = scene.party[0]
    ignored_by_warning = {
        "The file's pitches were left out. Import it as a route for those.": scene.route,
        "piton_every is an order for one climb, so it was left out.": member.piton_every,
    }
    return ImportResult(
        member.profile, "Piton TOML", tuple(warning for warning, value in ignored_by_warning.items() if value)
    )


def _parse_json(document: msgspec.Raw, wrapper_keys: tuple[str, ...] = _WRAPPER_KEYS) -> ImportResult:
    """Parse `document` as an export, or else recurse into the first of `wrapper_keys` that it contains."""
    members = _decode_members(document)
    if members.get("success") == msgspec.Raw(b"false"):
        raise UserError(
            "This is an error from D&D Beyond, not a character. Make the character public and save it again."
        )
    if "abilities" in _decode_members(members.get("system") or members.get("data")):
        with prefix_errors(foundry.SOURCE_NAME):
            return foundry.parse_actor(document)
    if "stats" in members and "classes" in members:
        with prefix_errors(dnd_beyond.SOURCE_NAME):
            return dnd_beyond.parse_character(document)
    for index, key in enumerate(wrapper_keys):
        if key in members:
            return _parse_json(members[key], wrapper_keys[index + 1 :])
    raise UserError(f"This JSON is not a character that Piton can read. Use {_EXPECTED_FORMATS}.")


def _decode_members(document: msgspec.Raw | None) -> dict[str, msgspec.Raw]:
    """Return the undecoded members of `document`, or an empty dict if it is not a JSON object."""
    if not document or not bytes(document).startswith(b"{"):
        return {}
    return msgspec.json.decode(document, type=dict[str, msgspec.Raw])
