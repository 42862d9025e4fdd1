"""Format a /roll result: the label, the parsed expression with its dice, and the total."""

from collections import Counter
from functools import lru_cache

from bot.formatting.checks import format_face, format_tally
from bot.formatting.text import count_characters, escape_markdown, format_list, truncate_text
from rules.dice import MAX_LISTED_DICE
from rules.notation.nodes import (
    CLAMP_KINDS,
    COUNTER_KINDS,
    Annotation,
    BinaryOperation,
    Comparison,
    DiceTerm,
    DiceTermResult,
    Negation,
    Node,
    Operator,
    OperatorKind,
    Outcome,
    Parenthesized,
    RollResult,
    Selector,
    SelectorKind,
    list_dice_terms,
)

MAX_MESSAGE_LENGTH = 1_900
_MAX_SUMMARY_EXPRESSION_LENGTH = 200

_OPERATOR_DESCRIPTIONS = {
    OperatorKind.KEEP: "keeps {}",
    OperatorKind.DROP: "drops {}",
    OperatorKind.REROLL: "rerolls {} until none is left",
    OperatorKind.REROLL_ONCE: "rerolls {} once",
    OperatorKind.EXPLODE: "adds a die for {}, again and again",
    OperatorKind.EXPLODE_ONE: "adds just one die for {}",
    OperatorKind.MINIMUM: "raises lower dice to {}",
    OperatorKind.MAXIMUM: "lowers higher dice to {}",
    OperatorKind.COUNT_SUCCESSES: "counts a success for {}",
    OperatorKind.COUNT_FAILURES: "takes away a success for {}",
}
_SELECTOR_DESCRIPTIONS = {
    SelectorKind.HIGHEST: "the highest {}",
    SelectorKind.LOWEST: "the lowest {}",
    SelectorKind.EQUAL: "any {}",
    SelectorKind.LESS_THAN: "any die under {}",
    SelectorKind.GREATER_THAN: "any die over {}",
}


def format_roll(result: RollResult) -> str:
    """Format `result` with every total, and as much detail as fits in `MAX_MESSAGE_LENGTH`."""
    heading = f"{escape_markdown(result.label)}\n" if result.label else ""
    template, legend = _build_template_and_legend(result.formula.root)
    comparison = _format_comparison(result.formula.comparison) if result.formula.comparison else ""
    for format_dice in (_format_faces, _format_tally, _format_subtotal):
        text = heading
        for outcome in result.outcomes:
            text += (
                f"{template.format(*map(format_dice, outcome.term_results))} = {_format_total(outcome, comparison)}\n"
            )
        text = (text + legend).rstrip()
        if count_characters(text) <= MAX_MESSAGE_LENGTH:
            return text
    expression = truncate_text(template.replace(" ({})", "").format(), _MAX_SUMMARY_EXPRESSION_LENGTH)
    totals = ", ".join(_format_total(outcome) for outcome in result.outcomes)
    return f"{heading}{expression}{comparison.removesuffix(':')} = {totals}"


def _format_comparison(comparison: Comparison) -> str:
    return f" {comparison.relation} {comparison.target:,}:".replace("-", "−")


def _format_total(outcome: Outcome, comparison: str = "") -> str:
    total = f"**{outcome.total:,}**".replace("-", "−")
    return total if outcome.passed is None else f"{total}{comparison} {'pass' if outcome.passed else 'fail'}"


def _format_faces(term_result: DiceTermResult) -> str:
    # A tally is no shorter until faces start to repeat.
    if len(term_result.faces) > MAX_LISTED_DICE and len(term_result.faces) > term_result.sides:
        return _format_tally(term_result)
    face_texts = list(map(str, term_result.faces))
    for index in (*term_result.dropped, *term_result.exploded):
        face_texts[index] = format_face(
            term_result.faces[index], dropped=index in term_result.dropped, exploded=index in term_result.exploded
        )
    for index, original_face in term_result.original_faces.items():
        face_texts[index] = f"{original_face}→{face_texts[index]}"
    return ", ".join(face_texts).replace("-", "−")


def _format_tally(term_result: DiceTermResult) -> str:
    dropped = Counter(term_result.faces[index] for index in term_result.dropped)
    kept = format_tally(sorted((Counter(term_result.faces) - dropped).items())).replace("-", "−")
    return f"{kept}, ~~{format_tally(sorted(dropped.items()))}~~".removeprefix(", ") if dropped else kept


def _format_subtotal(term_result: DiceTermResult) -> str:
    return f"total {term_result.total:,}".replace("-", "−")


@lru_cache(maxsize=1024)
def _build_template_and_legend(root: Node) -> tuple[str, str]:
    """Return the template for `root`, and a legend of its operators, whose meanings differ between bots."""
    descriptions = dict.fromkeys(
        f"{_format_operator(operator, term.sides)} {_describe_operator(operator)}"
        for term in list_dice_terms(root)
        for operator in term.operators
    )
    return _build_template(root), f"-# {' · '.join(descriptions)}" if descriptions else ""


def _build_template(node: Node) -> str:
    """Return `node` as text, with a {} placeholder for the dice of each term."""
    match node:
        case int():
            return str(node)
        case DiceTerm(count, is_fudge=True):
            return f"{count}dF ({{}})"
        case DiceTerm(count, sides, operators):
            spellings = "".join(_format_operator(operator, sides) for operator in operators)
            # !p would parse as penetrating dice.
            return f"{count}d{sides}{spellings.replace('!p', f'e{sides}p')} ({{}})"
        case BinaryOperation(left, sign, right):
            return f"{_build_template(left)} {sign} {_build_template(right)}"
        case Negation(operand):
            return f"−{_build_template(operand)}"
        case Parenthesized(operand):
            return f"({_build_template(operand)})"
        case Annotation(operand, text):
            return f"{_build_template(operand)} {escape_markdown(f'[{text}]').replace('{', '{{').replace('}', '}}')}"


def _format_operator(operator: Operator, sides: int) -> str:
    """Return a spelling that parses back to `operator` on dice with `sides` sides."""
    if operator == Operator(OperatorKind.EXPLODE, (Selector(SelectorKind.EQUAL, sides),)):
        return "!"
    return "".join(
        _format_operator_name(operator.kind, selector) + str(selector.number) for selector in operator.selectors
    )


def _format_operator_name(kind: OperatorKind, selector: Selector) -> str:
    if kind is OperatorKind.DROP and selector.faces is None:
        return f"d{selector.kind}"
    if selector.kind is SelectorKind.EQUAL and kind not in (OperatorKind.KEEP, *COUNTER_KINDS):
        return kind
    return f"{kind}{selector.kind}"


def _describe_operator(operator: Operator) -> str:
    selections = [
        str(selector.number)
        if operator.kind in CLAMP_KINDS
        else _SELECTOR_DESCRIPTIONS[selector.kind].format(selector.number)
        for selector in operator.selectors
    ]
    return _OPERATOR_DESCRIPTIONS[operator.kind].format(format_list(selections))
