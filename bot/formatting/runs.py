"""Formatting of a run of rounds: one line for each climber's routine progress, then the incidents in full."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bot.formatting.checks import Detail
from bot.formatting.events import ESSENTIAL_EVENTS, VERBS_BY_DIRECTION, format_events
from bot.formatting.routes import format_route_title
from bot.formatting.text import fit_last_lines, fit_lines, fits_length, format_bold, format_count, format_feet
from rules import actions, events, limits
from rules.events import Event, StopReason
from rules.state import Climb

RoundEvents = tuple[int, list[Event]]

# The card itself states the reasons "complete" and "suspended".
_STOP_TEXTS: dict[StopReason, str] = {
    "harm": "Stopped: someone is hurt.",
    "fell-back": "Stopped: someone fell back.",
    "reveal": "Stopped: a new pitch is in sight.",
    "plan-changed": "Stopped: the plan has changed.",
    "stalled": "Stopped: no one can move.",
    "limit": f"Stopped after {limits.MAX_ROUNDS_PER_RUN} rounds.",
}


@dataclass
class _Progress:
    """One climber's totals over a run."""

    feet_by_verb: Counter[str] = field(default_factory=Counter)
    rounds_by_verb: Counter[str] = field(default_factory=Counter)
    piton_count: int = 0
    rope_count: int = 0
    rest_count: int = 0

    def add_round(self, verb: str, feet: int) -> None:
        self.feet_by_verb[verb] += feet
        self.rounds_by_verb[verb] += 1

    def format_totals(self) -> str:
        moves = (
            f"{verb} {format_feet(feet)} in {format_count(self.rounds_by_verb[verb], 'round')}"
            for verb, feet in self.feet_by_verb.items()
            if feet
        )
        parts = (
            *moves,
            self.rounds_by_verb and not self.feet_by_verb.total() and "gains no ground",
            self.piton_count and format_count(self.piton_count, "piton"),
            self.rope_count and f"fixes {'a rope' if self.rope_count == 1 else f'{self.rope_count} ropes'}",
            self.rest_count and f"takes {format_count(self.rest_count, 'rest')}",
        )
        return ", ".join(part for part in parts if part)


def is_run(climb: Climb, step_events: Sequence[Event]) -> bool:
    """Return whether `step_events` are those of `RunRounds`, or of several rounds that closed under `auto`."""
    if step_events and isinstance(step_events[-1], events.RunStopped):
        return True
    return climb.auto and sum(isinstance(event, events.RoundClosed) for event in step_events) > 1


def format_run(climb: Climb, rounds: Sequence[RoundEvents], last_event: Event, max_length: int) -> str:
    """Format `rounds` within `max_length`. `last_event` gives the reason for stopping, if it is a `RunStopped`."""
    first_number, last_number = rounds[0][0], rounds[-1][0]
    numbers = f"Round {first_number}" if first_number == last_number else f"Rounds {first_number} to {last_number}"
    heading = f"### {numbers} · {format_route_title(climb.route)}"
    stop_text = _STOP_TEXTS.get(last_event.reason, "") if isinstance(last_event, events.RunStopped) else ""
    footer = "-# " + f"{stop_text} /climb log has every die.".lstrip()
    totals = _list_progress_lines(climb, rounds)
    incidents = [(number, kept) for number, event_list in rounds if (kept := _list_incidents(climb, event_list))]
    for lines in _generate_incident_lines(climb, incidents, with_numbers=first_number != last_number):
        if fits_length(text := "\n".join((heading, *totals, *lines, footer)), max_length):
            return text
    start = f"### {numbers}\n{fit_lines(totals, max_length // 3)}".rstrip()
    return fit_last_lines(start, lines, footer, max_length)


def _list_progress_lines(climb: Climb, rounds: Sequence[RoundEvents]) -> list[str]:
    progress_by_name: defaultdict[str, _Progress] = defaultdict(_Progress)
    for event in (event for _, event_list in rounds for event in event_list):
        match event:
            case events.AttemptMade(name):
                progress_by_name[name].add_round(_get_verb(climb, event), event.feet)
            case events.Hauled(name):
                verb = "climbs" if event.spikes else "is lowered" if event.way == "down" else "is hauled"
                progress_by_name[name].add_round(verb, event.feet)
            case events.PitonsDriven(name, heights):
                progress_by_name[name].piton_count += len(heights)
            case events.RopeFixed(name):
                progress_by_name[name].rope_count += 1
            case events.Rested(name):
                progress_by_name[name].rest_count += 1
    return [f"{format_bold(name)} {progress.format_totals()}" for name, progress in progress_by_name.items()]


def _get_verb(climb: Climb, attempt: events.AttemptMade) -> str:
    is_leader = climb.plan and climb.plan.leader == attempt.climber_name
    return "leads" if is_leader and attempt.way != "down" else VERBS_BY_DIRECTION[attempt.way]


def _list_incidents(climb: Climb, event_list: Sequence[Event]) -> list[Event]:
    return [event for event in event_list if not _is_routine(climb, event)]


def _is_routine(climb: Climb, event: Event) -> bool:
    match event:
        case events.AttemptMade():
            return event.outcome == "moved" and not event.exhaustion
        case events.DamageDealt():
            return bool(event.save and event.save.passed) and not (event.damage or event.by_gm)
        case events.Rested():
            return event.exhaustion is None
        case events.Prompted():
            return event.prompt.check is None
        case actions.Belay() | actions.Haul() | actions.PitonEvery():
            return climb.plan is not None
    return isinstance(
        event, events.Waited | events.PitonsDriven | events.RopeFixed | events.Hauled | events.HazardMissed
    )


def _generate_incident_lines(
    climb: Climb, incidents: Sequence[RoundEvents], *, with_numbers: bool
) -> Iterator[list[str]]:
    """Yield the lines of `incidents` with progressively less detail. The last round keeps its dice longest."""

    def list_lines(rounds: Sequence[RoundEvents], detail: Detail, *, only_essential: bool = False) -> list[str]:
        lines: list[str] = []
        for number, event_list in rounds:
            kept = [event for event in event_list if not only_essential or isinstance(event, ESSENTIAL_EVENTS)]
            if text := format_events(kept, climb.ruleset, detail):
                lines += [f"-# Round {number}"] * with_numbers + text.splitlines()
        return lines

    earlier, last = incidents[:-1], incidents[-1:]
    last_lines = list_lines(last, Detail.DICE)
    yield list_lines(earlier, Detail.DICE) + last_lines
    yield list_lines(earlier, Detail.TOTALS) + last_lines
    essential_lines = list_lines(earlier, Detail.TOTALS, only_essential=True)
    notice = ["-# Earlier slips are left out."] if earlier else []
    yield notice + essential_lines + last_lines
    yield notice + essential_lines + list_lines(last, Detail.TOTALS)
    yield notice + essential_lines + list_lines(last, Detail.TOTALS, only_essential=True)
