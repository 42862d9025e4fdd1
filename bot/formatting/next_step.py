"""Formatting of what a climb is waiting for: an answer, a plan, a roll or its end."""

from bot.formatting.checks import ADVANTAGE_NAMES
from bot.formatting.events import DESTINATIONS_BY_DIRECTION
from bot.formatting.plans import format_plan
from bot.formatting.text import count_characters, escape_markdown, format_bold, format_feet, format_list
from rules import engine
from rules.actions import FixRope, RunRounds
from rules.engine import queries
from rules.state import Climb, Climber, Suspension

NO_MOVEMENT_NOTICE = (
    "**No one is moving.** **More** shows what you can do.\n"
    "-# The GM can also fix a rope with `/gm pitch`, move someone with `/gm set`, or `/gm allow` another try."
)
DEXTERITY_BAR_TIP = (
    "-# GM: this wall bars most of the party. **Plan** brings them up behind a leader. You can also switch off the "
    "Dexterity bar in `/settings`, or start with `rules:5e-srd`, which has none."
)


def can_run_plan(climb: Climb) -> bool:
    return climb.plan is not None and engine.is_action_allowed(climb, RunRounds())


def can_drop_rope(climb: Climb) -> bool:
    """Return whether a climber who stands above another, and has no orders from a plan, could fix a rope."""

    def is_leading(climber: Climber) -> bool:
        followers = (other for other in climb.climbers if other.heading > 0 and not other.dead)
        return climb.is_standing(climber) and any(other.position < climber.position for other in followers)

    return climb.route.is_ascent and any(
        is_leading(climber)
        and not queries.is_under_plan(climb, climber)
        and engine.is_action_allowed(climb, FixRope(climber.name, whole_stage=True))
        for climber in climb.climbers
    )


def is_majority_barred(climb: Climb) -> bool:
    """Return whether the Dexterity bar stops more than half of a party that has no plan."""
    barred_count = sum(bool(each.obstacle and each.obstacle.kind == "dexterity") for each in climb.climbers)
    return not climb.plan and len(climb.climbers) > 1 and 2 * barred_count > len(climb.climbers)


def format_plan_status(climb: Climb) -> str:
    if queries.is_complete(climb):
        return ""
    lines = (
        climb.plan and f"Plan: {format_plan(climb.plan, climb.route)}.",
        climb.proposed_plan and f"Proposed, for the GM to accept: {format_plan(climb.proposed_plan, climb.route)}.",
    )
    return "\n".join(line for line in lines if line)


def format_turn_status(climb: Climb) -> str:
    if climb.suspension:
        return _format_question(climb.suspension)
    if queries.is_complete(climb):
        return f"**Everyone {_format_arrival(climb)}.** **End climb** sums it up."
    if not queries.can_close_round(climb):
        return _format_stall(climb) if climb.climbers else ""
    climbing = (climber for climber in climb.climbers if queries.is_moving(climber) and not climber.acted)
    waiting = [climber for climber in climbing if not queries.is_hauled(climb, climber)]
    if not waiting:
        return f"**Round {climb.rounds + 1}** · ready for **{'Go' if climb.plan else 'Next round'}**"
    names = format_list([escape_markdown(climber.name) for climber in waiting])
    if count_characters(names) > 150:
        names = format_list([f"`{climb.get_token_number(climber.name)}`" for climber in waiting])
    return f"**Round {climb.rounds + 1}** · yet to act: {names}"


def _format_arrival(climb: Climb) -> str:
    if any(climber.heading < 0 for climber in climb.climbers):
        return "has finished"
    return f"is at {DESTINATIONS_BY_DIRECTION[climb.route.locate_pitch(climb.route.length).way]}"


def _format_stall(climb: Climb) -> str:
    if can_run_plan(climb):
        return "**The plan has paused.** The GM's **Go** carries on."
    if can_drop_rope(climb):
        return "**No one is moving.** **Drop a rope** helps those below."
    return NO_MOVEMENT_NOTICE


def _format_question(suspension: Suspension) -> str:
    prompt = suspension.prompt
    holder = format_bold(prompt.climber_name)
    if prompt.kind == "die":
        advantage = f" with {ADVANTAGE_NAMES[prompt.advantage]}" if prompt.advantage else ""
        article = "another" if suspension.answers else "a"
        purpose = f" It is your {prompt.check_name}, DC {prompt.dc}." if prompt.check_name else ""
        return f"{holder}, roll {article} d{prompt.sides}{advantage} and type the die.{purpose}"
    if prompt.kind == "reroll":
        return f"{holder} is about to fall {format_feet(prompt.feet)}! Reroll?"
    fallers = format_list([format_bold(name) for name in prompt.fallers])
    verb = "is falling" if len(prompt.fallers) == 1 else "are falling up to"
    return f"{fallers} {verb} {format_feet(prompt.feet)}! {holder}, cast Feather Fall?"
