"""Parse a dice expression into a syntax tree."""

import re
from functools import cache, lru_cache
from itertools import accumulate

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken, v_args

from rules.errors import UserError
from rules.notation import limits
from rules.notation.nodes import (
    Annotation,
    BinaryOperation,
    Comparison,
    DiceTerm,
    Formula,
    Negation,
    Node,
    Parenthesized,
    Relation,
    Sign,
)
from rules.notation.operators import RawOperator, parse_operators

# Any word after dice parses as an operator, so that the error for an unknown one can name it.
GRAMMAR = r"""
    formula: [REPEATS] sum [comparison]
    comparison: RELATION [MINUS] NUMBER

    ?sum: product | sum (PLUS | MINUS) product -> binary_operation
    ?product: signed | product (TIMES | DIVIDE) signed -> binary_operation
    ?signed: annotated | (PLUS | MINUS) annotated -> unary_operation
    ?annotated: atom | annotated ANNOTATION -> annotation
    ?atom: NUMBER -> number
         | DICE operator* -> dice_term
         | "(" sum ")" -> parenthesized
    operator: NAME [COMPARISON] [AMOUNT]

    REPEATS.3: /\d+ ?#|\d+ (?=\d+ ?d)/i
    DICE.2: /(\d+ ?)?d ?(\d+|%|f)/i
    NAME: /[a-z]+|!p(?![a-z])|!+/i
    COMPARISON.2: /(?<!! )([<>]=?|=)/
    RELATION: /[<>=]=?|[≤≥]/
    AMOUNT: /(?<!! )\d+/
    NUMBER: /\d+/
    ANNOTATION: /\[[^\[\]]*\]/
    PLUS: "+"
    MINUS: /[-−–—]/
    TIMES: /[*×]/
    DIVIDE: /\/\/?|÷/

    %ignore " "
"""

_SIGNS: dict[str, Sign] = {"PLUS": "+", "MINUS": "−", "TIMES": "×", "DIVIDE": "÷"}
_RELATIONS: dict[str, Relation] = {"<": "<", "<=": "≤", "≤": "≤", "=": "=", "==": "=", ">=": "≥", "≥": "≥", ">": ">"}
# Rollem's 4d6++3 and 4d6--2. The lookahead skips a match inside an annotation.
_PER_DIE_MODIFIER = re.compile(r"(\+\+|[-−–—]{2})(?![^\[]*\])")


def normalize_text(text: str) -> str:
    """Return `text` as one line with single spaces. Raise `Refused` if it exceeds `MAX_LENGTH`."""
    if len(text) > limits.MAX_LENGTH:
        raise UserError(f"A roll can be {limits.MAX_LENGTH} characters long, and that is {len(text):,}. Shorten it.")
    return " ".join(text.encode(errors="replace").decode().split())


@lru_cache(maxsize=1024)
def parse_expression(text: str) -> Formula:
    """Parse normalized `text` that has no label. Raise `Refused` if it is invalid."""
    if text.count("(") > limits.MAX_NESTING_DEPTH and _calculate_nesting_depth(text) > limits.MAX_NESTING_DEPTH:
        raise UserError(f"Brackets can go {limits.MAX_NESTING_DEPTH} deep. Take some out.")
    if match := _PER_DIE_MODIFIER.search(text):
        sign = match[0][0]
        raise UserError(f"I can't apply “{match[0]}” to each die. For 3 on each of 4d6, write 4d6{sign}4*3.")
    try:
        formula = _get_parser().parse(text)
    except UnexpectedInput as error:
        raise UserError(_format_syntax_error(text, error)) from None
    assert isinstance(formula, Formula)
    return formula


@cache
def _get_parser() -> Lark:
    return Lark(GRAMMAR, start="formula", parser="lalr", transformer=_FormulaBuilder())


def _calculate_nesting_depth(text: str) -> int:
    return max(accumulate((character == "(") - (character == ")") for character in text))


def _format_syntax_error(text: str, error: UnexpectedInput) -> str:
    if not text:
        return "There is nothing to roll. Try 1d20+5."
    if isinstance(error, UnexpectedToken) and error.token.type == "$END":
        missing = "a closing bracket" if text.count("(") > text.count(")") else "dice or a number at the end"
        return f"“{text}” needs {missing}."
    if text[error.pos_in_stream :].startswith(";"):
        return "I make one roll at a time. Give each its own command, or repeat one as in 2#1d20."
    return f"I can't read “{text[error.pos_in_stream :]}”. Write a roll like 2d6 + 1d4 + 3, and put # before a label."


def _parse_number(digits: str) -> int:
    number = int(digits)
    if number > limits.MAX_NUMBER:
        raise UserError(f"Numbers in a roll go up to {limits.MAX_NUMBER:,}. Use a smaller one.")
    return number


@v_args(inline=True)
class _FormulaBuilder(Transformer[Token, Formula]):
    """Builds the syntax tree. Lark calls the method named after each grammar rule when it reduces that rule."""

    def formula(self, prefix: Token | None, root: Node, comparison: Comparison | None) -> Formula:
        repeat_count = int(prefix.rstrip("# ")) if prefix else 1
        if not 1 <= repeat_count <= limits.MAX_REPEATS:
            raise UserError(f"A roll can be repeated from 1 to {limits.MAX_REPEATS} times, as in 6#4d6kh3.")
        return Formula(root, repeat_count, comparison)

    def comparison(self, relation: Token, minus: Token | None, digits: Token) -> Comparison:
        return Comparison(_RELATIONS[relation], -_parse_number(digits) if minus else _parse_number(digits))

    def binary_operation(self, left: Node, sign: Token, right: Node) -> Node:
        return BinaryOperation(left, _SIGNS[sign.type], right)

    def unary_operation(self, sign: Token, operand: Node) -> Node:
        return Negation(operand) if sign.type == "MINUS" else operand

    def annotation(self, operand: Node, annotation: Token) -> Node:
        return Annotation(operand, annotation[1:-1].strip())

    def number(self, digits: Token) -> Node:
        return _parse_number(digits)

    def parenthesized(self, operand: Node) -> Node:
        return Parenthesized(operand)

    def dice_term(self, dice: Token, *raw_operators: RawOperator) -> Node:
        count_text, sides_text = dice.lower().replace("%", "100").split("d")
        count = int(count_text or 1)
        limits.validate_dice_count(count)
        if sides_text.strip() == "f":
            if raw_operators:
                raise UserError(
                    f"Fudge dice can't take “{raw_operators[0]}”. Write them like 4dF+1, and put # before a label."
                )
            return DiceTerm(count, 3, is_fudge=True)
        sides = _parse_number(sides_text)
        if not sides:
            raise UserError("A die needs at least one side. Try 1d6.")
        return DiceTerm(count, sides, parse_operators(raw_operators, count, sides))

    def operator(self, name: Token, comparison: Token | None, amount: Token | None) -> RawOperator:
        return RawOperator(name.lower(), str(comparison or ""), _parse_number(amount) if amount else None)
