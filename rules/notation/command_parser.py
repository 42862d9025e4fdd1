"""Parse a whole roll command: an expression, with optional advantage and label."""

import re
from functools import lru_cache

from rules.base import FrozenStruct, replace
from rules.errors import UserError
from rules.notation import labels, limits
from rules.notation.expression_parser import normalize_text, parse_expression
from rules.notation.nodes import (
    BinaryOperation,
    DiceTerm,
    Formula,
    Node,
    Operator,
    OperatorKind,
    Selector,
    SelectorKind,
    list_dice_terms,
)

# Dice Maiden's +d20 and -d20. With a count, as in -1d20, the sign is arithmetic.
_SIGNED_DIE = re.compile(r"(?P<prefix>\d+ ?# ?)?(?P<sign>[-+−–—])d(?P<sides>\d+|%)", re.IGNORECASE)


class RollCommand(FrozenStruct):
    formula: Formula
    label: str


@lru_cache(maxsize=1024)
def parse_command(text: str) -> RollCommand:
    """Parse the command `text`. Raise `Refused` if it has notation that cannot be applied."""
    text, comment = labels.split_comment(normalize_text(text))
    text, marked_label = labels.split_marked_label(text)
    text, kept_dice = labels.extract_advantage(text)
    text, label = labels.split_unmarked_label(text)
    if marked_label:
        marked_label, marked_kept_dice = labels.extract_advantage(marked_label)
        label = f"{label} {marked_label}".strip()
        kept_dice += marked_kept_dice
    formula = parse_expression(_expand_signed_die(text))
    if label:
        labels.validate_label(label)
    if len(kept_dice) > 1:
        raise UserError("Give adv or dis just once. If they cancel out, leave both off.")
    if kept_dice:
        formula = replace(formula, root=_apply_advantage(formula.root, kept_dice[0]))
    limits.validate_dice_count(formula.repeat_count * sum(term.count for term in list_dice_terms(formula.root)))
    return RollCommand(formula, f"{label} {comment}".strip())


def _expand_signed_die(text: str) -> str:
    """Rewrite a leading +d20 in `text` as 2d20kh1, and a leading -d20 as 2d20kl1."""
    match = _SIGNED_DIE.match(text)
    if not match:
        return text
    if match["sides"] == "%":
        raise UserError(
            f"“{match['sign']}d%” could keep either die. Write 2d%kl1 for the lower or 2d%kh1 for the higher."
        )
    operator = "kh1" if match["sign"] == "+" else "kl1"
    return f"{match['prefix'] or ''}2d{match['sides']}{operator}{text[match.end() :]}"


def _apply_advantage(root: Node, kept_die: SelectorKind) -> Node:
    """Return `root` with a d20 rolled twice. Raise `Refused` if it has no 1d20, and no 2d20 that keeps `kept_die`."""
    keep_operator = Operator(OperatorKind.KEEP, (Selector(kept_die, 1),))
    new_root = _replace_first_d20(root, keep_operator)
    if not any(
        (term.count, term.sides) == (2, 20) and keep_operator in term.operators for term in list_dice_terms(new_root)
    ):
        raise UserError(
            "adv and dis need a 1d20. For other dice, roll two and keep one, as in 2d8kh1 or 2d8kl1. "
            "If it is only a label, put # before the label."
        )
    return new_root


def _replace_first_d20(node: Node, keep_operator: Operator) -> Node:
    """Return `node` with its first 1d20 replaced by 2d20 and `keep_operator`."""
    match node:
        case DiceTerm(1, 20, operators):
            return DiceTerm(2, 20, (keep_operator, *operators))
        case int() | DiceTerm():
            return node
        case BinaryOperation(left, sign, right):
            new_left = _replace_first_d20(left, keep_operator)
            return BinaryOperation(
                new_left, sign, _replace_first_d20(right, keep_operator) if new_left == left else right
            )
        case _:
            return replace(node, operand=_replace_first_d20(node.operand, keep_operator))
