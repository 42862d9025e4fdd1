"""Formatting of events, one line each. An event that results from the previous one is a block quote."""

from collections.abc import Sequence
from itertools import groupby

from bot.formatting.actions import format_action
from bot.formatting.checks import Detail, format_check, format_die_roll, format_modifiers, format_pool
from bot.formatting.hazards import format_strike_damage, list_strike_parts
from bot.formatting.obstacles import format_obstacle_group, group_by_obstacle
from bot.formatting.plans import format_plan
from bot.formatting.routes import format_pitch_with_hazards, format_route_notices, format_route_outline
from bot.formatting.text import escape_markdown, format_bold, format_count, format_feet, format_list
from rules import actions, events
from rules.actions import TransferGm
from rules.damage import INJURIES, get_fall_style
from rules.prompts import Prompt
from rules.rulesets.base import Ruleset
from rules.state import Climb

VERBS_BY_DIRECTION = {"up": "climbs", "down": "descends", "across": "traverses"}
DESTINATIONS_BY_DIRECTION = {"up": "the top", "down": "the bottom", "across": "the far side"}
# Events that a shortened announcement retains longest.
ESSENTIAL_EVENTS = (events.Landed, events.DamageDealt, events.Revealed, events.Undone, events.PlanChanged)


def format_events(event_list: Sequence[events.Event], ruleset: Ruleset, detail: Detail) -> str:
    """Format `event_list` in order. Except in the log, joins share a line, as do climbers with the same obstacle."""
    stuck_events = [event for event in event_list if isinstance(event, events.GotStuck)]
    shared_groups = (
        [] if detail is Detail.EVERYTHING else [each for each in group_by_obstacle(stuck_events) if len(each) > 1]
    )
    shared_lines = {event: "" for group in shared_groups for event in group}
    shared_lines |= {group[-1]: format_obstacle_group(group) for group in shared_groups}
    join_lines = {} if detail is Detail.EVERYTHING else _merge_joins(event_list)
    lines = (
        shared_lines[event]
        if isinstance(event, events.GotStuck) and event in shared_lines
        else join_lines.get(index, format_event(event, ruleset, detail))
        for index, event in enumerate(event_list)
    )
    return "\n".join(filter(None, lines))


def _merge_joins(event_list: Sequence[events.Event]) -> dict[int, str]:
    """Return lines by index in `event_list`: one for the first of consecutive players' joins, and "" for the rest."""
    lines: dict[int, str] = {}
    indexed_events = ((index, each) for index, each in enumerate(event_list) if not isinstance(each, events.GotStuck))
    for _, group in groupby(indexed_events, key=lambda pair: isinstance(pair[1], events.Joined) and not pair[1].npc):
        names = {index: each.climber_name for index, each in group if isinstance(each, events.Joined) and not each.npc}
        if len(names) > 1:
            lines |= dict.fromkeys(names, "")
            lines[min(names)] = f"{format_list([format_bold(name) for name in names.values()])} join the climb"
    return lines


def format_event(event: events.Event, ruleset: Ruleset, detail: Detail) -> str:
    """Format `event` at the level `detail`. Return "" for an event that other lines already describe."""
    match event:
        case events.Started():
            return _format_start(event, ruleset)
        case events.Joined(name, npc):
            return f"GM adds {format_bold(name)}" if npc else f"{format_bold(name)} joins the climb"
        case events.AttemptMade():
            return _format_attempt(event, detail)
        case events.Waited(name, for_ladder):
            return f"{format_bold(name)} waits for {'the ladder' if for_ladder else 'slack in the rope'}"
        case events.SavesRolled(_, checks, held):
            rolls = [format_check(check, detail) for check in checks]
            return f"> {' · '.join([*rolls, 'holds on'] if held else rolls)}" if rolls or held else ""
        case events.Fell(name, height):
            return f"> {format_bold(name)} falls{f' from {format_feet(height)}' if height else ''}!"
        case events.PitonTested(height, die, held):
            outcome = (
                f"{'holds' if held else 'tears out'} · {format_die_roll(die)}" if die else "is too far off to help"
            )
            return f"> Piton at {format_feet(height)} {outcome}"
        case events.RopeTested(name, check, pulled_off):
            outcome = "holds the rope" if check and check.passed else "is pulled off" if pulled_off else "cannot hold"
            return f"> {format_bold(name)} {outcome} · {format_check(check, detail) if check else 'down'}"
        case events.RopeSlack(name):
            return f"> {format_bold(name)} is too low for the rope to come tight, and gets no save"
        case events.BelayLost(name):
            return f"> {format_bold(name)} has no belayer now, and is unprotected"
        case events.Revived(name):
            return f"> {format_bold(name)} is alive again"
        case events.ProfileUpdated(name, keys):
            return f"{format_bold(name)} climbs on with an edited sheet: {escape_markdown(format_list(keys))} changed"
        case events.Landed():
            return f"> {format_landing(event, detail)}"
        case events.DamageDealt():
            return _format_strike(event, detail)
        case events.HazardMissed(name, hazard, die):
            return f"-# {escape_markdown(name)} is missed by {escape_markdown(hazard.name)} · {format_die_roll(die)}"
        case events.HookThrown(name, check):
            outcome = "it catches" if check.passed else "it falls back"
            return f"{format_bold(name)} throws a grappling hook, and {outcome} · {format_check(check, detail)}"
        case events.Prompted(prompt):
            return _format_prompt(prompt, detail)
        case events.ReactionAnswered(name, reaction, used, fallers):
            targets = f" on {format_list([format_bold(each) for each in fallers])}" if fallers != (name,) else ""
            verbs = {
                "feather-fall": (f"casts **Feather Fall**{targets}", "casts no Feather Fall"),
                "reroll": ("**rerolls**", "keeps the roll"),
            }
            return f"{format_bold(name)} {verbs[reaction][not used]}"
        case events.ActionQueued(name):
            return f"-# The move{_format_owner(name)} will follow the answer"
        case events.ActionDropped(name):
            return f"-# The waiting move{_format_owner(name)} no longer applies"
        case events.PlanChanged(plan):
            return f"**The plan changes:** {format_plan(plan)}" if plan else "**The plan ends:** no one can lead"
        case events.FallDamageReduced(name, cancelled, before, hp, injury):
            result = f"{before} → {hp} hp{f' · only a {INJURIES[injury]}' if injury else ''}"
            return f"GM {'cancels' if cancelled else 'halves'} the harm of {format_bold(name)}'s fall · {result}"
        case events.PitonsDriven():
            return _format_pitons(event, detail)
        case events.RopeFixed(name, number):
            return f"{format_bold(name)} fixes a rope on pitch {number}"
        case events.Hauled():
            return _format_haul(event)
        case events.TooHeavy(name, weight, limit):
            return (
                f"> {format_bold(name)} weighs {weight:,} lb, and the helpers can move {limit:,}. "
                "Another must lend a hand."
            )
        case events.Rested(name, exhaustion):
            exhaustion_note = "" if exhaustion is None else f" · exhaustion falls to {exhaustion}"
            return f"{format_bold(name)} rests ten minutes{exhaustion_note}"
        case events.GotStuck():
            return format_obstacle_group([event])
        case events.Unroped(name):
            return f"{format_bold(name)} can go no further, and is off the rope"
        case events.Revealed(number, pitch):
            note = f"\n> {escape_markdown(pitch.note)}" if pitch.note else ""
            return f"**Pitch {number}:** {format_pitch_with_hazards(pitch, ruleset)}{note}"
        case events.ActedFor(name):
            return f"-# GM acts for {escape_markdown(name)}"
        case events.Undone():
            return _format_undo(event, ruleset, detail)
        case events.RoundClosed() | events.RunStopped():
            return ""
        case actions.Action():
            return format_action(event, ruleset, detail)
    raise TypeError(f"No text for event {event!r}")


def format_landing(landed: events.Landed, detail: Detail) -> str:
    distance = f"after {format_feet(landed.feet)}" if landed.feet else "at once"
    action = f"{'is caught' if landed.caught else 'lands'} {distance}"
    parts = [f"{format_bold(landed.climber_name)} {action}"] if landed.climber_name else []
    if landed.weakened_to is not None:
        parts.append(f"exhaustion cuts hit points to {landed.weakened_to}")
    if landed.pool:
        working = format_pool(landed.pool, detail) + format_modifiers(landed.modifiers)
        parts.append(f"{working}{', halved by resistance' if landed.softened_by else ''} = **{landed.damage:,}**")
    elif landed.softened_by:
        parts.append("Feather Fall")
    if landed.save:
        parts.append(format_check(landed.save, detail))
    if landed.injury:
        parts.append(f"**{INJURIES[landed.injury]}**")
    if landed.climber_name and (landed.hp != landed.hp_before or landed.dead):
        parts.append(_format_hp_change(landed.hp_before, landed.hp, landed.dead))
    elif not (landed.injury or landed.damage):
        parts.append("unhurt")
    return " · ".join(parts)


def _format_start(event: events.Started, ruleset: Ruleset) -> str:
    notices = format_route_notices(Climb(event.route, event.rules, event.options))
    rules = f"{ruleset.title} rules, {get_fall_style(ruleset, event.options)} falls"
    return f"The climb begins: {format_route_outline(event.route)} · {rules}" + (f"\n-# {notices}" if notices else "")


def _format_attempt(event: events.AttemptMade, detail: Detail) -> str:
    height = format_feet(event.height)
    location = "" if event.way == "across" else f" at {height}"
    if event.outcome == "balked":
        action = f"finds no way on from {height}"
    elif event.outcome != "moved":
        action = f"{'slips' if event.outcome == 'slipped' else 'loses hold'}{location}!"
    elif not event.feet:
        action = f"gains no ground{location}"
    else:
        if event.arrived:
            destination = f" to **{DESTINATIONS_BY_DIRECTION[event.way]}**"
        else:
            destination = "" if event.way == "across" else f" to {height}"
        action = f"{VERBS_BY_DIRECTION[event.way]} {format_feet(event.feet)}{destination}"
    parts = [f"{format_bold(event.climber_name)} {action}", *(format_check(check, detail) for check in event.checks)]
    if event.roped_short:
        parts.append("stopped by the rope")
    if event.stopped_at:
        parts.append("stopped by the end of the pitch" if event.stopped_at == "none" else "stopped by the ledge")
    if event.ladder_siege:
        parts.append("a defender above strikes first")
    exhaustion_note = f"\n> Out of stamina, and the die beats Constitution: **exhaustion {event.exhaustion}**"
    return " · ".join(parts) + (exhaustion_note if event.exhaustion else "")


def _format_pitons(event: events.PitonsDriven, detail: Detail) -> str:
    heights = [f"{height:,}" for height in dict.fromkeys(event.heights)]
    abbreviate = len(heights) > 4 and detail is not Detail.EVERYTHING
    location = f"from {heights[0]} to {heights[-1]}" if abbreviate else f"at {format_list(heights)}"
    no_belayer_note = "" if event.belayed else " · without a belayer, pitons do nothing"
    count = "a piton" if len(event.heights) == 1 else format_count(len(event.heights), "piton")
    return f"-# {escape_markdown(event.climber_name)} drives {count} {location} ft ({event.left} left){no_belayer_note}"


def _format_haul(event: events.Hauled) -> str:
    distance = f"{format_feet(event.feet)} {'across' if event.way == 'across' else f'to {format_feet(event.height)}'}"
    if event.spikes:
        action = f"climbs {distance} on {format_count(event.spikes, 'spike')}"
    else:
        helpers = format_list([escape_markdown(helper_name) for helper_name in event.helpers])
        action = f"is {'lowered' if event.way == 'down' else 'hauled'} {distance} by {helpers}"
    return f"{format_bold(event.climber_name)} {action}{' · ten minutes' if event.took_ten_minutes else ''}"


def _format_undo(event: events.Undone, ruleset: Ruleset, detail: Detail) -> str:
    round_numbers = [
        undone_event.number for undone_event in event.events if isinstance(undone_event, events.RoundClosed)
    ]
    if len(round_numbers) > 1:
        round_range = f" rounds {round_numbers[0]} to {round_numbers[-1]}"
    else:
        round_range = f" round {round_numbers[0]}" if round_numbers else ""
    # The log cannot render a mention, so `TransferGm` keeps the caller's `detail`.
    event_texts = (
        format_event(undone_event, ruleset, detail if isinstance(undone_event, TransferGm) else Detail.TOTALS)
        for undone_event in event.events
    )
    lines = [line.removeprefix("> ").removeprefix("-# ") for text in event_texts for line in text.splitlines()]
    max_lines = {Detail.TOTALS: 1, Detail.DICE: 6, Detail.EVERYTHING: len(lines)}[detail]
    overflow_lines = [f"and {format_count(len(lines) - max_lines, 'more line')}"] if len(lines) > max_lines else []
    return f"**GM takes back{round_range}**" + "".join(f"\n> {line}" for line in (*lines[:max_lines], *overflow_lines))


def _format_strike(event: events.DamageDealt, detail: Detail) -> str:
    name, source = format_bold(event.climber_name), escape_markdown(event.hazard.name)
    rolls = list_strike_parts(event, detail)
    if event.save and event.save.passed and not event.hazard.half:
        return " · ".join((f"{name} avoids {source or 'the blow'}", *rolls))
    subject = f"GM hits {name}" if event.by_gm else f"{name} is hit by **{source}**"
    if not event.hazard.damage:
        return " · ".join((subject, *rolls))
    label = f" {source}" if event.by_gm and source else ""
    hp_change = _format_hp_change(event.hp_before, event.hp, event.dead)
    return " · ".join((f"{subject} for {format_strike_damage(event, detail)}{label}", *rolls, hp_change))


def _format_prompt(prompt: Prompt, detail: Detail) -> str:
    """Return the failed roll behind `prompt`, if any. The card asks the question itself."""
    if not prompt.check:
        return ""
    return f"{format_bold(prompt.climber_name)} is about to fall · {format_check(prompt.check, detail)}"


def _format_owner(climber_name: str | None) -> str:
    return f" of {escape_markdown(climber_name)}" if climber_name else ""


def _format_hp_change(before: int, after: int, dead: bool) -> str:
    return f"{before} → {after} hp{' · **dead**' if dead else '' if after else ' · **down**'}"
