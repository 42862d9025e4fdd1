"""Formatting of events grouped by round, shortened to fit a message."""

from collections.abc import Iterable, Iterator, Sequence

from bot.formatting.checks import Detail
from bot.formatting.events import ESSENTIAL_EVENTS, format_event, format_events
from bot.formatting.routes import format_route_title
from bot.formatting.runs import RoundEvents, format_run, is_run
from bot.formatting.text import (
    count_characters,
    escape_markdown,
    fit_last_lines,
    fits_length,
    format_feet,
    separate_blocks,
)
from rules import events
from rules.actions import End
from rules.events import Event
from rules.state import Climb

StepEvents = tuple[int, Sequence[Event]]  # the round that was open, and the events of one step

_LOG_NOTICE = "-# Shortened to fit: /climb log has every die."


def group_by_round(steps: Iterable[StepEvents]) -> list[RoundEvents]:
    rounds: list[RoundEvents] = []
    for round_number, event_list in steps:
        for event in event_list:
            if isinstance(event, events.RoundClosed):
                round_number = event.number + 1
            elif isinstance(event, events.RunStopped):
                continue
            elif rounds and rounds[-1][0] == round_number:
                rounds[-1][1].append(event)
            else:
                rounds.append((round_number, [event]))
    return rounds


def format_round(climb: Climb, round_events: RoundEvents, detail: Detail, *, with_title: bool = False) -> str:
    round_number, event_list = round_events
    if event_list == [End()]:  # between rounds, so it belongs to none
        return "### The climb ends"
    text = format_events(event_list, climb.ruleset, detail)
    return "\n".join(filter(None, (_format_heading(climb, round_number, with_title), text)))


def format_announcements(climb: Climb, steps: Sequence[StepEvents], max_length: int) -> str:
    """Format `steps` within `max_length`: those up to the last run as one run, and later ones round by round."""
    run_end = max((index for index, (_, event_list) in enumerate(steps, 1) if is_run(climb, event_list)), default=0)
    run_rounds, later_rounds = group_by_round(steps[:run_end]), group_by_round(steps[run_end:])
    if not run_rounds:
        return _format_rounds(climb, later_rounds or [(climb.rounds + 1, [End()] if climb.ended else [])], max_length)
    later_text = f"\n{_format_rounds(climb, later_rounds, max_length // 2)}" if later_rounds else ""
    run_length = max_length - count_characters(separate_blocks(later_text))
    return format_run(climb, run_rounds, steps[run_end - 1][1][-1], run_length) + later_text


def _format_rounds(climb: Climb, rounds: list[RoundEvents], max_length: int) -> str:
    """Format `rounds` within `max_length`. Older rounds are shortened first, and `ESSENTIAL_EVENTS` last."""
    for text in _generate_candidates(climb, rounds):
        if fits_length(text, max_length):
            return text
    essential_texts = (_format_outline(climb, round_events, with_heights=False) for round_events in rounds)
    lines = "\n".join(text for text in essential_texts if "\n" in text).splitlines()
    return fit_last_lines("", lines, _LOG_NOTICE, max_length)


def _generate_candidates(climb: Climb, rounds: list[RoundEvents]) -> Iterator[str]:
    """Yield the text of `rounds` with progressively less detail."""
    parts = [
        format_round(climb, round_events, Detail.DICE, with_title=round_events is rounds[0]) for round_events in rounds
    ]
    yield "\n".join(parts)
    log_notice = f"\n{_LOG_NOTICE}"
    for index, round_events in enumerate(rounds[:-1]):
        parts[index] = _format_outline(climb, round_events)
        yield "\n".join(parts) + log_notice
    for last_part in (format_round(climb, rounds[-1], Detail.TOTALS), _format_outline(climb, rounds[-1])):
        parts[-1] = last_part
        yield "\n".join(parts) + log_notice
    # The outlines are too long, so reduce the oldest rounds to their essential events.
    essential_texts = [_format_outline(climb, round_events, with_heights=False) for round_events in rounds]
    for reduced_count in range(1, len(rounds) + 1):
        earlier = [text for text in essential_texts[:reduced_count] if "\n" in text]
        yield "\n".join((f"-# From round {rounds[0][0]}:", *earlier, *parts[reduced_count:])) + log_notice


def _format_outline(climb: Climb, round_events: RoundEvents, *, with_heights: bool = True) -> str:
    """Format `round_events` as its essential events, after each climber's final height if `with_heights`."""
    round_number, event_list = round_events
    heights_by_name = {
        event.climber_name: event.height
        for event in event_list
        if isinstance(event, events.AttemptMade | events.Hauled)
    }
    fallen_names = {event.climber_name for event in event_list if isinstance(event, events.Landed)}
    positions = (
        f"{escape_markdown(climber_name)} {format_feet(height)}"
        for climber_name, height in heights_by_name.items()
        if with_heights and climber_name not in fallen_names
    )
    essential_texts = (
        format_event(event, climb.ruleset, Detail.TOTALS) for event in event_list if isinstance(event, ESSENTIAL_EVENTS)
    )
    return "\n".join((" · ".join((f"**Round {round_number}**", *positions)), *essential_texts))


def _format_heading(climb: Climb, round_number: int, with_title: bool) -> str:
    return f"### Round {round_number}" + (f" · {format_route_title(climb.route)}" if with_title else "")
