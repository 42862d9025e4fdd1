"""Helpers for Markdown, text length, numbers and lists."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

_MARKUP_PATTERN = re.compile(r"[\\*_~|`<>#\[\]]|:(?=\S)")
# Matches up to the punctuation of a list marker. The text may end at the marker, with a space added by the caller.
_LIST_MARKER_PREFIX_PATTERN = re.compile(r"^[^\S\n]*(?:(?=[-+])|\d+(?=[.)](?!\S)))", re.MULTILINE)
_BLOCK_END_PATTERN = re.compile(r"^(?:>|-|\d+\.) .*\n(?!(?:>|-|\d+\.) |\n)", re.MULTILINE)
_STYLING_PATTERN = re.compile(r"\\(.)|```\n?|\*\*|~~|`|(?<=@)\u200b|^(?:-#|#+) ", re.MULTILINE)


@lru_cache(maxsize=4096)
def escape_markdown(text: str) -> str:
    """Escape `text` so that Discord renders no formatting, link, emoji or mention in it."""
    return _LIST_MARKER_PREFIX_PATTERN.sub(r"\g<0>\\", _MARKUP_PATTERN.sub(r"\\\g<0>", text)).replace("@", "@\u200b")


def format_bold(text: str) -> str:
    return f"**{escape_markdown(text)}**"


def strip_markdown(markdown: str) -> str:
    """Convert `markdown`, as this package generates it, to plain text for a terminal."""
    return re.sub(r"(?m)^> ", "  ", _STYLING_PATTERN.sub(r"\1", markdown))


def separate_blocks(markdown: str) -> str:
    """Add a blank line after each quote and list in `markdown`, so that the next line does not continue it."""
    return _BLOCK_END_PATTERN.sub("\\g<0>\n", markdown)


def count_characters(text: str) -> int:
    """Return the length of `text` in UTF-16 code units, an upper bound on Discord's count."""
    return len(text.encode("utf-16-le")) // 2


def fits_length(markdown: str, max_length: int) -> bool:
    """Return whether `markdown`, as it is sent, has at most `max_length` characters."""
    return count_characters(separate_blocks(markdown)) <= max_length


def fit_last_lines(header: str, lines: Sequence[str], footer: str, max_length: int) -> str:
    """Join `header`, the last `lines` that fit in `max_length` and `footer`, with the number of omitted lines."""

    def join_lines(omitted_count: int) -> str:
        notice = f"-# {format_count(omitted_count, 'earlier line')} left out" if omitted_count else ""
        return "\n".join(filter(None, (header, notice, *lines[omitted_count:], footer)))

    return join_lines(
        bisect_left(range(len(lines)), True, key=lambda count: fits_length(join_lines(count), max_length))
    )


def truncate_text(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def fit_lines(lines: Iterable[str], max_length: int) -> str:
    """Join the first `lines` that fit in `max_length`, then append the number of omitted lines."""
    all_lines = list(lines)
    line_count = bisect_right(list(accumulate(count_characters(line) + 1 for line in all_lines)), max_length)
    return "\n".join(
        all_lines
        if line_count == len(all_lines)
        else (*all_lines[:line_count], f"… and {len(all_lines) - line_count} more")
    )


def build_file_name(name: str, extension: str) -> str:
    """Return an ASCII slug of `name` with `extension`, because Discord strips other characters from file names."""
    ascii_only = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    return f"{'-'.join(re.findall('[a-z0-9]+', ascii_only.lower())) or 'piton'}.{extension}"


def format_count(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def format_list(items: Sequence[str], conjunction: str = "and") -> str:
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def format_feet(distance: int) -> str:
    return f"{distance:,} ft".replace("-", "−")


def format_signed(value: float) -> str:
    return f"{value:+g}".replace("-", "−")


def format_duration(seconds: int) -> str:
    parts = zip((seconds // 3600, seconds // 60 % 60, seconds % 60), ("h", "min", "s"), strict=True)
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount) or "0 s"


def format_percent(probability: float) -> str:
    """Format `probability` as a percentage that is 0% or 100% only if it is exactly 0 or 1."""
    if probability in (0, 1):
        return f"{probability:.0%}"
    return "<0.1%" if probability < 0.001 else ">99.9%" if probability > 0.999 else f"{probability:.1%}"
