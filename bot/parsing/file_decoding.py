"""Decoding of a file's bytes to text or TOML, with errors that name the actual file type."""

import io
import re
import tomllib

from bot.parsing.values import normalize_text, quote_text
from rules import limits
from rules.errors import UserError

_SIGNATURES_BY_FILE_TYPE = {
    "a PDF": rb"%PDF",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8|RIFF....WEBP",
    "a zip archive or an Office document": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "a rich text document": rb"\{\\rtf",
    "a web page or XML": rb"(?:\xef\xbb\xbf)?\s*<",
}
# tomllib's time and memory grow with the square of the parts in a dotted key.
_OVERLONG_KEY_PATTERN = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){32}""")


def decode_file(data: bytes, expected_format: str) -> str:
    """Return `data` as text with LF line endings, or raise a `UserError` that suggests `expected_format`."""
    limits.validate_file_size(len(data))
    for file_type, signature in _SIGNATURES_BY_FILE_TYPE.items():
        if re.match(signature, data, re.DOTALL):
            raise UserError(f"This file is {file_type}. Use {expected_format}.")
    encoding_error = UserError(
        f"This file is not UTF-8 text. If it is {expected_format}, save it again with the encoding UTF-8."
    )
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError:
        raise encoding_error from None
    if "\0" in text:
        raise encoding_error
    if not text.strip():
        raise UserError(f"This file is empty. Use {expected_format}.")
    if wrapper_line := re.match(r"\s*+((?:```|//).*)", text):
        quoted_line = quote_text(normalize_text(wrapper_line[1]))
        raise UserError(f"This file begins with {quoted_line}. Delete each line like that and save it again.")
    return text


def is_json(text: str) -> bool:
    """Return whether `text` starts like JSON. TOML never starts with `{`, and its `[` precedes a table name."""
    return bool(re.match(r"""\s*+(?:\{|\[\s*+(?:[{\]\d]|"[^"\n]*+"\s*+,))""", text))


def parse_toml(text: str) -> dict[str, object]:
    size_error = UserError("This file has a value too long or too deeply nested to be part of a scene.")
    if _OVERLONG_KEY_PATTERN.search(text):
        raise size_error
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise UserError(_format_toml_error(str(error), text)) from None
    except (RecursionError, ValueError):
        raise size_error from None


def _format_toml_error(error_message: str, text: str) -> str:
    # Before Python 3.14 the line number is only in the message.
    location = re.search(r"\(at line (\d+), column \d+\)$", error_message)
    lines = text.split("\n") if location else text.rstrip().split("\n")
    line_number = int(location[1]) if location else len(lines)
    line = lines[line_number - 1]
    suggestion = _suggest_fix(error_message, line)
    return f"Line {line_number:,}, {quote_text(normalize_text(line))}, is not valid TOML. {suggestion}"


def _suggest_fix(error_message: str, line: str) -> str:
    if error_message.startswith(("Cannot", "Duplicate")):
        return "It repeats a key or a table. Begin each pitch with [[pitches]] and each climber with [[climbers]]."
    if re.search(r"[^\S \t]|[\u200b\ufeff]", line):
        return "It holds an invisible character, such as a non-breaking space. Type the line again."
    if error_message.startswith(("Unclosed", "Unterminated", "Illegal character")) or error_message.endswith(
        "end of document)"
    ):
        return "Check that each quote and bracket, here and just above, is closed."
    if re.search("= ?\\[? ?[“”„‘’]", line):
        return 'Use straight quotes (") in place of curly ones.'
    if "=" not in line:
        return "Write each line as key = value, or as a heading such as [[pitches]]."
    return 'Put anything but a plain number, true or false in quotes, such as height = "60 ft".'
