"""Formatting of hazards and of the blows that they deal."""

from bot.formatting.checks import Detail, format_check, format_die_roll, format_modifiers, format_pool
from bot.formatting.text import escape_markdown
from rules.attempts import build_modifiers
from rules.events import DamageDealt
from rules.hazards import Hazard, parse_dice_sum


def format_hazard(hazard: Hazard) -> str:
    """Return `hazard` as plain text, much as an adventure prints it: "Rockfall: DC 13 Dex save, 2d6, half"."""
    parts = (
        hazard.chance < 100 and f"{hazard.chance}%",
        hazard.save and f"DC {hazard.save[1]} {hazard.save[0].capitalize()} save",
        hazard.damage,
        hazard.half and "half",
        not hazard.dislodge and "no dislodge",
        "each round" if hazard.when == "round" else "once",
    )
    return f"{hazard.name}: {', '.join(part for part in parts if part)}"


def list_strike_parts(event: DamageDealt, detail: Detail) -> list[str]:
    """Return the rolls of `event` that come before its damage."""
    chance = event.chance_die and detail is Detail.EVERYTHING and format_die_roll(event.chance_die)
    return [part for part in (chance, event.save and format_check(event.save, detail)) if part]


def format_strike_damage(event: DamageDealt, detail: Detail) -> str:
    """Return the damage of `event` with its dice."""
    total = f"**{event.damage:,}**"
    if not event.pools:
        return total
    pools = [format_pool(pool, detail) for pool in event.pools]
    if dice_sum := parse_dice_sum(event.hazard.damage):
        working = " + ".join(pools) + format_modifiers(build_modifiers(("", dice_sum.constant)))
    else:
        working = f"{escape_markdown(event.hazard.damage)} · {', '.join(pools)}"
    return f"{working}{', halved' if event.save and event.save.passed else ''} = {total}"
