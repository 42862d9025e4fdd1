"""Property tests of the parser, the evaluator and the formatter."""

import re
from contextlib import suppress
from random import Random

from hypothesis import example, given, reject, settings
from hypothesis import strategies as st

from bot.formatting.dice_notation import format_roll
from bot.formatting.text import count_characters
from rules.dice import RandomDice
from rules.errors import UserError
from rules.notation.evaluator import evaluate_command
from rules.notation.operators import SPELLINGS

deterministic_settings = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def concatenate_strategies(*parts):
    return st.tuples(*parts).map(lambda values: "".join(map(str, values)))


TOKENS = [*SPELLINGS, *"0126d%#()[]{}+-*/×÷−<>=@_İſ٣🔥", " ", " ", "1d20", "4d6", "999", " adv", " dis", " fire"]
token_sequences = st.lists(st.sampled_from(TOKENS), max_size=12).map("".join)
operators = concatenate_strategies(
    st.sampled_from(list(SPELLINGS)), st.sampled_from(["", "", "", "", "<", ">="]), st.integers(0, 7)
)
dice_terms = concatenate_strategies(
    st.sampled_from([1, 4, 9, 40, 190]),
    st.sampled_from(["d2", "d6", "d20", "d%", "d1000000"]),
    st.lists(operators, max_size=2).map("".join),
)
formulas = st.recursive(
    dice_terms | st.integers(0, 1_000).map(str),
    lambda operand: concatenate_strategies(operand, st.sampled_from("+-*/"), operand) | operand.map("(-({}))".format),
    max_leaves=5,
)
commands = concatenate_strategies(
    st.sampled_from(["", "6#", "50#"]), formulas, st.sampled_from(["", " fire", " # " + "*🔥" * 50])
)


# These operators are valid on 4 or more dice of 6 or more sides, and cannot reach a limit.
valid_dice_terms = concatenate_strategies(
    st.sampled_from([4, 9, 40]),
    st.sampled_from(["d6", "d20", "d%"]),
    st.sampled_from(["", "kh3", "dl1", "!", "ro<3", "rr1", "mi2", "t5f1", "e6p1"]),
)
valid_formulas = st.lists(valid_dice_terms | st.sampled_from(["4dF", "2*7"]), min_size=1, max_size=3).map("+".join)
valid_commands = concatenate_strategies(
    st.sampled_from(["", "6#", "50#"]),
    valid_formulas,
    st.sampled_from(["", " >= 15"]),
    st.sampled_from(["", " fire", " # " + "*🔥" * 50]),
)


def roll_seeded(text):
    return evaluate_command(text, RandomDice(Random(1)))


@deterministic_settings
@given(st.text() | token_sequences | concatenate_strategies(formulas, token_sequences) | commands, valid_commands)
@example("1d6 # \ud800", "1d6")
@example("1d6 mİ2", "1d6")
@example("٣d٦", "1d6")
def test_only_invalid_text_is_rejected_and_every_result_fits_in_a_message(arbitrary_text, valid_text):
    results = [roll_seeded(valid_text)]
    with suppress(UserError):
        results.append(roll_seeded(arbitrary_text))
    for result in results:
        message = format_roll(result)
        assert count_characters(message) <= 1_900
        assert len(re.findall(r"\*\*[−\d,]+\*\*", message)) == len(result.outcomes)


@deterministic_settings
@given(formulas | valid_formulas)
def test_formatted_expression_parses_to_the_same_roll(text):
    try:
        expected = roll_seeded(text)
    except UserError:
        reject()  # Hypothesis fails the test if it has to reject nearly every example.
    expression = re.sub(r"(?<=[\d!F]) \([^()]*\)", "", format_roll(expected).split(" = ")[0])
    assert roll_seeded(expression.replace(" ", "")) == expected


@deterministic_settings
@given(valid_formulas, st.sampled_from(["fire", "dex save", "(stealth)", "🔥 bolt"]), valid_formulas)
def test_a_label_between_terms_does_not_change_the_roll(left, label, right):
    result = roll_seeded(f"{left} {label} + {right}")
    assert (result.outcomes, result.label) == (roll_seeded(f"{left}+{right}").outcomes, label)
