"""Parsing of the options that hold dice: a physical die's face, a GM's bonus and a GM's hit."""

import re

from bot.formatting.text import truncate_text
from bot.parsing.fields import parse_number
from bot.parsing.hazards import parse_save
from bot.parsing.values import parse_integer, parse_text, quote_text
from rules import limits
from rules.dice import ScriptedDice
from rules.errors import UserError
from rules.hazards import Hazard, roll_damage, validate_damage
from rules.notation.command_parser import parse_command
from rules.notation.nodes import list_dice_terms

_BONUS_DICE_PATTERN = re.compile(
    r"\+? ?(?P<count>\d{0,4})d(?P<sides>\d{1,4})(?: ?(?P<constant>[-+−] ?\d+))?", re.IGNORECASE
)


def parse_face(text: str) -> int:
    """Return the face of a physical die. Percentile dice show 100 as "00"."""
    face = 100 if parse_text("die", text) in ("00", "000") else parse_integer("die", text)
    if face < 1:
        raise UserError(f"No die shows {face:,}. Type the die alone, without modifiers, and 00 for 100.")
    return face


def parse_bonus(value: str) -> tuple[int, tuple[int, int] | None]:
    """Return the constant, and the count and sides of the dice, in a bonus such as "-2", "1d4" or "1d4+1"."""
    text = parse_text("bonus", value)
    if match := _BONUS_DICE_PATTERN.fullmatch(text):
        constant = parse_number("bonus", (match["constant"] or "0").replace(" ", ""))
        return constant, (int(match["count"] or 1), int(match["sides"]))
    if "d" in text.lower():
        raise UserError(f"bonus is a number, or dice to add, such as -2, 1d4 or 1d4+1, and not {quote_text(text)}.")
    return parse_number("bonus", text), None


def parse_hit(damage: str, save: str | None, *, half: bool, dislodge: bool) -> Hazard:
    """Return the hazard of a GM's hit. `damage` is any dice expression, and its label is the hazard's name."""
    expression = parse_text("damage", damage)
    validate_damage(expression)
    command = parse_command(expression)
    if not list_dice_terms(command.formula.root) and roll_damage(expression, ScriptedDice(())).total < 0:
        raise UserError("Damage cannot be negative. To heal a climber, use /gm set.")
    if half and not save:
        raise UserError("half needs a save, such as dex 13.")
    name = truncate_text(command.label, limits.MAX_NAME_LENGTH)
    return Hazard(name, save=parse_save(save) if save else None, damage=expression, half=half, dislodge=dislodge)
