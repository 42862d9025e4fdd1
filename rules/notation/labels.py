"""Separate the comment, the label and the advantage keywords of a roll from its expression.

Every pattern expects single spaces, and is searched for in masked text (see `_mask_literals`).
"""

import re

from rules.errors import UserError
from rules.notation.nodes import SelectorKind
from rules.notation.operators import SPELLINGS


def _compile_pattern(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.VERBOSE)


_LETTER = r"[^\W\d_]"
_SIGN = r"[-−–—+*×/÷<>≤≥]"
_DICE = r"\d* d (?: \d+ | % | f\b )"
_OPERATOR_NAME = f"(?: {'|'.join(filter(str.isalpha, SPELLINGS))} )"
_KNOWN_OPERATOR = rf"{_OPERATOR_NAME} (?! {_LETTER} | ['’] )"
_OPERATOR_PHRASE = r"(?: keep|drop|reroll|explode ) \ ? (?: the\ )? (?: \d+ | high\w* | low\w* )"
_SHORT_WORD = r"(?: ac|at|cp|dc|gp|hp|in|of|on|sp|to|up|vs|xp ) (?! [a-z] )"
_UNKNOWN_OPERATOR = rf"""
    (?! {_SHORT_WORD} )
    (?: [a-z]+ [<>=!]* \d                            # cs4, keep3
      | [a-z]{{1,2}} \ ? (?: $ | {_SIGN} | [=\d] ) ) # ns, cs 4
"""
# What resembles notation stays in the expression, where the parser applies or rejects it.
_NOTATION = rf"{_KNOWN_OPERATOR} | {_UNKNOWN_OPERATOR} | {_OPERATOR_PHRASE} | {_DICE}"
_OPENING_PUNCTUATION = r"""[(*_~"'“‘@:]"""
_EMOJI = r"[\u2300-\U0001faff] (?<! \w ) (?! \W* \d )"  # before a number, an emoji may be a sign
_LABEL_WORD = rf"{_OPENING_PUNCTUATION}* (?! {_NOTATION} ) {_LETTER} | {_EMOJI}"

_LITERAL = _compile_pattern(r"""
    \[ [^\]]* \]                   # an annotation
  | < (?: [@\#] | a?: ) [^<>\ ]+ > # a mention or a custom emoji
  | : \w+ :                        # an emoji shortcode
""")
_REPEAT_PREFIX = _compile_pattern(r"(?: \d+ \ ? \# )?")
# After a space, ! starts a Dice Maiden label, unless the expression continues: 3d6 ! + 2 explodes.
_LABEL_MARKER = _compile_pattern(rf"\ ! (?: \ ? (?= {_LABEL_WORD} ) | \ (?! {_KNOWN_OPERATOR} ) (?= \w ) )")
_LABEL_START = _compile_pattern(rf"\ (?= {_LABEL_WORD} )")
_EXPRESSION_RESTART = _compile_pattern(rf"""
    (?<! \d ) (?<! \d\ ) (?<! {_SIGN} )              # not "DC 10+5"
    (?= [+<>≤≥] | (?<= \ ) {_SIGN} )                 # not "goblin-2"
    (?= \+ \ \d+ \b                                  # + 3 fire
      | {_SIGN} =? \ ? \(* {_DICE}                   # -1d4 bane
      | {_SIGN} =? \ ? \(* \d+ \b (?! \ {_LETTER} ) )  # +5, but not "+1 sword"
""")
_TRAILING_OPERATOR = _compile_pattern(rf"\ {_OPERATOR_NAME} $")  # the ro of "fire ro<3"
_ADVANTAGE_KEYWORD = _compile_pattern(rf"""
    (?<! {_LETTER} ) (?: (?: dis )? adv (?: antaged? )? | dis (?: ad )? ) (?! {_LETTER} | ['’] )
""")
_ADVANTAGE_PHRASE = _compile_pattern(rf"""
    (?: ,\ ? )? (?P<parenthesis> \( )?
    (?: (?<! {_LETTER} )
        (?: (?P<negation> no|not|without|w/o ) \ (?: (?: with|at ) \ )?
          | (?P<multiplier> double|triple|super ) \ ?
          | (?: with|at ) \ (?: an?\ )?
          | w/ \ ? ) )?
    (?P<keyword> {_ADVANTAGE_KEYWORD.pattern} )
    (?P<idiom> \ of\b )?                             # take advantage of
    (?(parenthesis) \) ) [,.:!]?
""")
_DICE_IN_LABEL = _compile_pattern(rf"(?<! \w ) {_DICE}")
_MODIFIER_IN_LABEL = _compile_pattern(rf"""
    (?: {_SIGN} | [➕➖✖➗＋－^] \ufe0f? ) =? \ ? \(* \.? \d++ (?! st|nd|rd|th )
  | \+ \ ? {_LETTER}+                                # + dex
  | (?<! [\w'’] )
    (?: {_OPERATOR_NAME} \ ? [<>=]* \d+              # kh3
      | ! \d+
      | (?: [kd][hl] | exploding ) \b
      | {_OPERATOR_PHRASE}
      | (?: plus|minus|times|x ) \ ? \d+ \b
      | \d+ x \b )
""")


def split_comment(text: str) -> tuple[str, str]:
    """Return `text` before and after the # that starts its comment. The # of a leading 6# does not."""
    if "#" not in text:
        return text, ""
    index = _mask_literals(text).find("#", len(_REPEAT_PREFIX.findall(text)[0]))
    return (text, "") if index < 0 else (text[:index].strip(), text[index + 1 :].strip())


def split_marked_label(text: str) -> tuple[str, str]:
    """Return `text` before and after the ! that starts a Dice Maiden label."""
    return _split_at_pattern(_LABEL_MARKER, text)


def split_unmarked_label(text: str) -> tuple[str, str]:
    """Return the expression in `text` and the words within and after it: 1d8 cold + 3 gives 1d8 + 3 and cold."""
    expression, remainder = _split_at_pattern(_LABEL_START, text)
    if not remainder:
        return expression, ""
    label, continuation = _split_at_pattern(_EXPRESSION_RESTART, remainder)
    if not continuation or label.count("(") != label.count(")") or _TRAILING_OPERATOR.search(label):
        return expression, remainder
    continuation, later_label = split_unmarked_label(continuation)
    return f"{expression} {continuation}", f"{label}, {later_label}" if later_label else label


def extract_advantage(text: str) -> tuple[str, list[SelectorKind]]:
    """Return `text` without its advantage and disadvantage phrases, and the die that each of them keeps."""
    if not _ADVANTAGE_KEYWORD.search(text):
        return text, []
    kept_dice = []
    for match in reversed(list(_ADVANTAGE_PHRASE.finditer(_mask_literals(text)))):
        if match["negation"]:
            continue
        if match["multiplier"] or match["idiom"]:
            raise UserError(
                f"I can't tell how “{match[0].strip(' ,')}” changes the roll. "
                "Write 1d20 adv, 1d20 dis or 3d20kh1, or put # before the label."
            )
        kept_dice.append(SelectorKind.LOWEST if match["keyword"].lower().startswith("dis") else SelectorKind.HIGHEST)
        text = f"{text[: match.start()]} {text[match.end() :]}"
    return " ".join(text.split()), kept_dice


def validate_label(label: str) -> None:
    """Raise `Refused` if `label` contains dice, arithmetic or an operator, which would have no effect there."""
    masked = _mask_literals(label)
    if match := _DICE_IN_LABEL.search(masked):
        raise UserError(
            f"“{match[0]}” is in the label, so it would not be rolled. Add dice as in 1d8 + 2d6, repeat a roll as in "
            "3#4d6k3, and give a separate roll its own command. If it is only a label, put # before the label."
        )
    if match := _MODIFIER_IN_LABEL.search(masked):
        raise UserError(
            f"“{label[match.start() : match.end()]}” is in the label, so it would not count. Put it before the label, "
            "as in 1d20+5 stealth or 4d6kh3 stats. If it is only a label, put # before the label."
        )


def _mask_literals(text: str) -> str:
    """Return `text` at the same length, with each annotation blanked and each mention or emoji code as a plain word."""
    return _LITERAL.sub(lambda match: ("]" if match[0][0] == "[" else "w") * len(match[0]), text)


def _split_at_pattern(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    match = pattern.search(_mask_literals(text))
    return (text[: match.start()].strip(), text[match.end() :].strip()) if match else (text, "")
