"""Formatting of a climb's log as a Markdown document."""

from collections.abc import Iterable

from bot.formatting.checks import Detail
from bot.formatting.climb_status import format_roster, format_summary
from bot.formatting.rounds import StepEvents, format_round, group_by_round
from bot.formatting.routes import format_pitch_with_hazards, format_route_title, get_displayed_pitch
from rules.state import Climb


def format_log(climb: Climb, steps: Iterable[StepEvents]) -> str:
    redacted = climb.redact_hidden()
    pitches = (
        f"{number}. {format_pitch_with_hazards(get_displayed_pitch(redacted, number), redacted.ruleset)}"
        for number in range(1, len(redacted.route.pitches) + 1)
    )
    rounds = (format_round(redacted, round_events, Detail.EVERYTHING) for round_events in group_by_round(steps))
    final_section = (
        ("## Summary", format_summary(redacted)) if redacted.ended else ("## So far", format_roster(redacted))
    )
    lines = "\n".join(
        (f"# {format_route_title(redacted.route)}", *pitches, "## The climb", *rounds, *final_section)
    ).splitlines()
    # Standard Markdown has no subtext, and joins lines unless a blank line separates them.
    return "\n\n".join(line.removeprefix("-# ") for line in lines) + "\n"
