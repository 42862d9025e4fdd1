"""Formatting of a climb's current status and final summary."""

from bot.formatting.actions import format_gm_modifier
from bot.formatting.next_step import can_run_plan
from bot.formatting.obstacles import format_obstacle_group, group_by_obstacle
from bot.formatting.routes import format_difficulty, format_route_outline, get_displayed_pitch, list_hazard_texts
from bot.formatting.text import (
    count_characters,
    escape_markdown,
    fit_lines,
    format_bold,
    format_count,
    format_duration,
    format_feet,
    format_list,
    format_signed,
)
from rules.damage import INJURIES
from rules.effects import EFFECTS_BY_KIND, Effect, Reaction
from rules.engine import queries
from rules.events import GotStuck
from rules.obstacles import Obstacle
from rules.state import Climb, Climber, Rope

# Leaves more than half of a message for the round's announcements.
MAX_ROSTER_LENGTH = 1_500
MAX_HAZARD_LIST_LENGTH = 300
REACTION_LABELS: dict[Reaction, str] = {"feather-fall": "Feather Fall", "reroll": "Reroll"}


def format_roster(climb: Climb) -> str:
    if not climb.climbers:
        return "No one is on the wall yet. Press **Join**."
    stuck = (
        GotStuck(each.name, obstacle) for each in climb.climbers if (obstacle := _find_shown_obstacle(climb, each))
    )
    groups = [group for group in group_by_obstacle(stuck) if len(group) > 1]
    grouped_names = {event.climber_name for group in groups for event in group}
    shared_lines = [f"-# {format_obstacle_group(group)}" for group in groups]
    for with_notes, extra_lines in ((True, shared_lines), (False, shared_lines), (False, [])):
        lines = (
            format_climber(climb, climber, with_notes, with_obstacle=climber.name not in grouped_names)
            for climber in climb.climbers
        )
        text = "\n".join((*lines, *extra_lines))
        if count_characters(text) <= MAX_ROSTER_LENGTH:
            break
    return text


def format_climber(climb: Climb, climber: Climber, with_notes: bool = True, *, with_obstacle: bool = True) -> str:
    stamina, exhaustion = queries.get_stamina(climb, climber), climber.condition.exhaustion
    parts = [
        f"`{climb.get_token_number(climber.name)}` {format_bold(climber.name)} {_format_position(climb, climber)}",
        f"{climber.hp}/{climber.profile.hp} hp",
    ]
    parts += [f"exhaustion {exhaustion}"] if exhaustion else []
    is_idle = climber.status != "climbing" or is_waiting_under_plan(climb, climber)
    shows_stamina = stamina and climber.status != "done" and not (is_idle and stamina[0] == stamina[1])
    subtext_parts = ["stamina {}/{}".format(*stamina)] if stamina and shows_stamina else []
    if not with_notes:
        protection = (
            ["belayed"] if climb.list_belayers(climber.name) else ["roped"] if climb.find_rope(climber.name) else []
        )
        return " · ".join(parts + subtext_parts + protection)
    if with_obstacle and (obstacle := _find_shown_obstacle(climb, climber)):
        subtext_parts.append(obstacle.format_sentence("").strip().removesuffix("."))
    subtext_parts += _list_notes(climb, climber)
    return " · ".join(parts) + (f"\n-# {' · '.join(subtext_parts)}" if subtext_parts else "")


def _format_position(climb: Climb, climber: Climber) -> str:
    route, location = climb.route, climb.locate_pitch(climber)
    position = format_feet(climb.get_height(climber))
    if not (route.top or climber.depth_below_foot):
        position = f"{climber.position:,}/{format_feet(route.length)} across"
    elif location.way == "across" and location.along and not climber.depth_below_foot:
        position += f", {location.along:,}/{format_feet(location.pitch.height)} across"
    if is_waiting_under_plan(climb, climber):
        return f"{position} · waiting"
    is_moving = climber.status == "climbing" or (climber.status == "stuck" and queries.is_hauled(climb, climber))
    return position if is_moving else f"{position} · **{climber.status}**"


def is_waiting_under_plan(climb: Climb, climber: Climber) -> bool:
    """Return whether the plan holds `climber` back for now, and can still go on."""
    if not (climb.plan and queries.is_under_plan(climb, climber)) or queries.is_hauled(climb, climber):
        return False
    is_stuck_follower = climber.status == "stuck" and climber.name != climb.plan.leader
    is_held_back = is_stuck_follower or (climber.status == "climbing" and climber.holding)
    return is_held_back and (queries.can_close_round(climb) or can_run_plan(climb))


def _find_shown_obstacle(climb: Climb, climber: Climber) -> Obstacle | None:
    """Return the obstacle of `climber`, unless a haul or the plan deals with it."""
    return None if queries.is_hauled(climb, climber) or is_waiting_under_plan(climb, climber) else climber.obstacle


def _list_notes(climb: Climb, climber: Climber) -> list[str]:
    def format_names(climbers: list[Climber]) -> str:
        return format_list([escape_markdown(other.name) for other in climbers])

    rope, condition, hauls = climb.find_rope(climber.name), climber.condition, climber.hauls
    belayers, haulers = climb.list_belayers(climber.name), climb.list_haulers(climber.name)
    hauled = queries.is_hauled(climb, climber)
    climbing = climber.status == "climbing" and not (hauled or is_waiting_under_plan(climb, climber))
    notes = (
        not (climber.is_conscious or climb.is_standing(climber)) and "hanging on the rope",
        belayers and f"belayed by {format_names(belayers)}",
        haulers and f"on a rope held by {format_names(haulers)}",
        haulers and not hauled and "too heavy without another helper",
        rope and _format_rope_position(rope, climber.name),
        climbing and not (belayers or haulers or rope) and "unprotected",
        climber.belays and f"belays {escape_markdown(climber.belays)}",
        hauls and f"{'lowers' if hauls.lower else 'hauls'} {escape_markdown(hauls.target_name)}",
        climber.piton_every and f"piton every {format_feet(climber.piton_every)} ({climber.pitons} left)",
        climbing and climber.holding and "holding still",
        climber.heading < 0 and "turned back",
        climber.skips_rests and "presses on",
        climb.plan and not climber.follows_plan and "off the plan",
        climber.auto_rolls and "Piton rolls",
        *(EFFECTS_BY_KIND[trait].name for trait in climber.profile.traits if trait in climb.ruleset.effect_kinds),
        *map(_format_effect, condition.effects),
        *(f"{label} ready" for reaction, label in REACTION_LABELS.items() if climber.can_react(reaction)),
        climber.injuries and format_list(list(dict.fromkeys(INJURIES[injury] for injury in climber.injuries))),
    )
    return [str(note) for note in notes if note]


def _format_effect(effect: Effect) -> str:
    is_grant = effect.kind == "grant"
    name = (
        format_gm_modifier(effect.advantage, effect.bonus, effect.bonus_dice)
        if is_grant
        else escape_markdown(effect.name)
    )
    return f"{name} next roll" if effect.once else name


def _format_rope_position(rope: Rope, name: str) -> str:
    index = rope.members.index(name)
    return f"roped behind {escape_markdown(rope.members[index - 1])}" if index else f"leads a rope, {rope.gap} ft apart"


def format_wall_status(climb: Climb) -> str:
    """Format the outline of `climb`'s route, its last two occupied pitches, and the known hazards ahead."""
    unfinished = [climber for climber in climb.climbers if not climb.has_arrived(climber)] or climb.climbers
    numbers = sorted({climb.locate_pitch(climber).number for climber in unfinished}) or [1]
    template = "pitch {}: {}" if len(climb.route.pitches) > 1 else "{1}"
    pitches = (
        template.format(number, format_difficulty(get_displayed_pitch(climb, number), climb.ruleset))
        for number in numbers[-2:]
    )
    hazard_lines = (
        f"-# {template.format(number, text)}"
        for number, pitch in enumerate(climb.route.pitches, 1)
        if any((number - climb.locate_pitch(each).number) * each.heading >= 0 for each in unfinished) or not unfinished
        for text in list_hazard_texts(pitch)
    )
    outline = " · ".join((format_route_outline(climb.route), *pitches))
    return f"{outline}\n{fit_lines(hazard_lines, MAX_HAZARD_LIST_LENGTH)}".rstrip()


def format_footer(climb: Climb) -> str:
    parts = (
        climb.ruleset.title,
        climb.seconds and format_duration(climb.seconds),
        not climb.rests and "no rests",
        climb.auto and "rounds close themselves",
        climb.gm and f"GM <@{climb.gm}>",
    )
    return f"-# {' · '.join(part for part in parts if part)}"


def format_summary(climb: Climb) -> str:
    party = (*climb.climbers, *climb.departed)
    reached_end = sum(
        climber.reached_end and not (climber.dead or _has_fallen_to_end(climb, climber)) for climber in party
    )
    falls, damage = sum(climber.falls for climber in party), sum(climber.damage for climber in party)
    totals = (
        f"**{reached_end} of {len(party)} made it**",
        f"{format_count(climb.rounds, 'round')} in {format_duration(climb.seconds)}",
        format_count(falls, "fall"),
        f"{damage:,} damage",
    )
    return "\n".join((" · ".join(totals), *(_format_outcome(climb, climber) for climber in party)))


def _has_fallen_to_end(climb: Climb, climber: Climber) -> bool:
    return climber.fallen and climber.position == climb.route.length


def _format_outcome(climb: Climb, climber: Climber) -> str:
    height = format_feet(climb.get_height(climber))
    if climber in climb.departed:
        outcome = "died" if climber.dead else "made it, and left" if climber.reached_end else "left the climb"
    elif not climber.is_conscious:
        reached_end = "made it, but " if climber.reached_end and not _has_fallen_to_end(climb, climber) else ""
        outcome = f"died at {height}" if climber.dead else f"{reached_end}is down at {height}"
    elif climber.reached_end:
        outcome = "fell to the end" if _has_fallen_to_end(climb, climber) else "made it"
    else:
        outcome = "turned back" if climber.heading < 0 else "belayed" if climber.belays else f"ended at {height}"
    wounds, exhaustion, pitons = climb.calculate_losses(climber)
    losses = (
        climber.falls and format_count(climber.falls, "fall"),
        climber.damage and f"{climber.damage:,} damage",
        wounds != climber.damage and (f"regained {-wounds} hp" if wounds < 0 else f"lost {wounds} hp"),
        exhaustion and f"{format_signed(exhaustion)} exhaustion",
        pitons < 0 and f"gained {format_count(-pitons, 'piton')}",
        pitons > 0 and f"used {format_count(pitons, 'piton')}",
        *dict.fromkeys(INJURIES[injury] for injury in climber.injuries),
    )
    return " · ".join((f"{format_bold(climber.name)} {outcome}", *(loss for loss in losses if loss)))
