"""Requests that strike climbers, and that add and stop hazards."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from bot.formatting.text import format_list
from bot.parsing.values import parse_text, quote_text
from bot.services.action_requests import RequestContext
from bot.services.permissions import Caller
from rules import actions
from rules.actions import Action
from rules.errors import UserError
from rules.hazards import Hazard
from rules.state import Climb, Climber

ALL_CLIMBERS = "all"
_NAME_SEPARATOR = re.compile(r"[,;&]|\band\b", re.IGNORECASE)


@dataclass(frozen=True)
class HitRequest:
    """One strike of `hazard` on each climber in `targets`: "all", or a list of names and token numbers."""

    targets: str
    hazard: Hazard

    def build_action(self, context: RequestContext) -> Action:
        climbers = _resolve_targets(context, parse_text("climber", self.targets))
        return actions.Hit(tuple(dict.fromkeys(climber.name for climber in climbers)), self.hazard)


def _resolve_targets(context: RequestContext, text: str) -> list[Climber]:
    if climber := context.find_climber(text):  # a name may contain a separator, or be "All"
        return [climber]
    if text.casefold() in (ALL_CLIMBERS, "everyone"):
        return [climber for climber in context.climb.climbers if not climber.dead]
    names: list[str] = []
    for part in filter(None, map(str.strip, _NAME_SEPARATOR.split(text))):
        is_list = not context.find_climber(part) and all(map(context.find_climber, part.split()))
        names += part.split() if is_list else [part]
    return [context.resolve_climber(name) for name in names]


@dataclass(frozen=True)
class AddHazardRequest:
    hazard: Hazard
    number: int | None  # of the pitch

    def build_action(self, context: RequestContext) -> Action:
        context.caller.require_can_run(context.climb)
        number = self.number or _select_pitch(context.climb, range(1, len(context.climb.route.pitches) + 1))
        _require_visible(context, number)
        return actions.AddHazard(number, self.hazard)


@dataclass(frozen=True)
class StopHazardRequest:
    name: str
    number: int | None  # of the pitch

    def build_action(self, context: RequestContext) -> Action:
        context.caller.require_can_run(context.climb)
        if self.number:
            _require_visible(context, self.number)
        name, hazards = parse_text("stop", self.name), list_visible_hazards(context.caller, context.climb)
        matches = {
            number: hazard.name
            for number, hazard in hazards
            if hazard.name.casefold() == name.casefold() and self.number in (None, number)
        }
        if not matches:
            known = format_list([f"{hazard.name} on pitch {number}" for number, hazard in hazards]) or "none"
            location = f" on pitch {self.number}" if self.number else ""
            raise UserError(f"There is no hazard named {quote_text(name)}{location}. Known hazards: {known}.")
        number = _select_pitch(context.climb, matches)
        return actions.StopHazard(number, matches[number])


def list_visible_hazards(caller: Caller, climb: Climb) -> list[tuple[int, Hazard]]:
    """Return each hazard of `climb` that `caller` may read, with its pitch number."""
    route = climb.route if caller.is_gm(climb) else climb.route.redact_hidden()
    return [(number, hazard) for number, pitch in enumerate(route.pitches, 1) for hazard in pitch.hazards]


def _select_pitch(climb: Climb, numbers: Collection[int]) -> int:
    """Return the only one of the pitch `numbers`, or else the only one that a climber is on."""
    active = (climber for climber in climb.climbers if not (climber.dead or climb.has_arrived(climber)))
    occupied = {climb.locate_pitch(climber).number for climber in active} & set(numbers)
    candidates = sorted(occupied or numbers)
    if len(candidates) > 1:
        raise UserError(f"That could be pitch {format_list([*map(str, candidates)], 'or')}. Say which in pitch.")
    return candidates[0]


def _require_visible(context: RequestContext, number: int) -> None:
    """Raise `UserError` if pitch `number` is hidden from the caller, since any other error could disclose it."""
    if context.climb.route.get_pitch(number).hidden and not context.caller.is_gm(context.climb):
        raise UserError(f"Pitch {number} is hidden from you too. Reveal it to everyone first, with /gm pitch.")
