"""Test the formatting of roll results."""

import re
from random import Random

import pytest

from bot.formatting.dice_notation import format_roll
from bot.formatting.text import count_characters
from rules.dice import RandomDice, ScriptedDice
from rules.notation.evaluator import evaluate_command


@pytest.mark.parametrize(
    ("text", "faces", "message"),
    [
        ("D20+6 dex save", [11], "dex save\n1d20 (11) + 6 = **17**"),
        ("d%", [42], "1d100 (42) = **42**"),
        ("-(d4+1)*1000/2", [3], "−(1d4 (3) + 1) × 1000 ÷ 2 = **−2,000**"),
        ("2d20k1", [4, 17], "2d20kh1 (~~4~~, 17) = **17**\n-# kh1 keeps the highest 1"),
        ("1d20-1 dis", [4, 17], "2d20kl1 (4, ~~17~~) − 1 = **3**\n-# kl1 keeps the lowest 1"),
        ("2d6e6", [6, 2, 3], "2d6! (6!, 2, 3) = **11**\n-# ! adds a die for any 6, again and again"),
        ("1d6 ie5", [5, 2], "1d6e>4 (5!, 2) = **7**\n-# e>4 adds a die for any die over 4, again and again"),
        ("1d6ra6", [6, 6], "1d6ra6 (6!, 6) = **12**\n-# ra6 adds just one die for any 6"),
        ("2d6 r2", [2, 5, 1], "2d6ro<3 (~~2~~, 5, 1) = **6**\n-# ro<3 rerolls any die under 3 once"),
        ("d6rr1rr2", [2, 5], "1d6rr1rr2 (~~2~~, 5) = **5**\n-# rr1rr2 rerolls any 1 and any 2 until none is left"),
        (
            "3d6mi2ma5",
            [1, 3, 6],
            "3d6mi2ma5 (1→2, 3, 6→5) = **10**\n-# mi2 raises lower dice to 2 · ma5 lowers higher dice to 5",
        ),
        (
            "2#2d6d1 stats",
            [1, 4, 6, 2],
            "stats\n2d6dl1 (~~1~~, 4) = **4**\n2d6dl1 (6, ~~2~~) = **6**\n-# dl1 drops the lowest 1",
        ),
        ("1d8[*cold* {}]", [7], r"1d8 (7) \[\*cold\* {}\] = **7**"),
        ("1d8 # **@everyone**\n# big", [7], "\\*\\*@\u200beveryone\\*\\* \\# big\n1d8 (7) = **7**"),
        ("2#1d20+5 >= 15", [10, 9], "1d20 (10) + 5 = **15** ≥ 15: pass\n1d20 (9) + 5 = **14** ≥ 15: fail"),
        (
            "3d10 t7 f1",
            [7, 1, 9],
            "3d10t>6f=1 (7, 1, 9) = **1**\n"
            "-# t>6 counts a success for any die over 6 · f=1 takes away a success for any 1",
        ),
        ("4dF+1", [1, 2, 3, 3], "4dF (−1, 0, 1, 1) + 1 = **2**"),
        ("31dF", [1] * 30 + [3], "31dF (30×−1, 1×1) = **−29**"),
        ("1d6e6p5", [2], "1d6e6p5 (2) = **2**\n-# ! adds a die for any 6, again and again · p5 drops any 5"),
        ("31d6", [1] * 30 + [4], "31d6 (30×1, 1×4) = **34**"),
        ("40d6kh5", [1] * 30 + [4] * 10, "40d6kh5 (5×4, ~~30×1, 5×4~~) = **20**\n-# kh5 keeps the highest 5"),
        ("40d6p1", [1] * 40, "40d6p1 (~~40×1~~) = **0**\n-# p1 drops any 1"),
        ("31d100", [9] * 31, f"31d100 ({', '.join('9' * 31)}) = **279**"),
    ],
)
def test_message_text(text, faces, message):
    assert format_roll(evaluate_command(text, ScriptedDice(faces))) == message


@pytest.mark.parametrize(
    ("text", "expected_prefix"),
    [
        ("10#30d1", "30d1 (1, 1, 1, "),
        ("50#30d1", "30d1 (30×1) = **30**\n"),
        ("1000d1000+1", "1000d1000 (total "),
        ("50#d1+d1+d1+d1+d1", "1d1 + 1d1 + 1d1 + 1d1 + 1d1 = **5**, **5**, "),
        ("50#-1000000*1000000".ljust(120, "_").replace("_", "[", 1) + "]#" + "🔥" * 78, "🔥"),
        ("50#-1000000*1000000" + "+0*d%!" * 15 + "#" + "*" * 90, r"\*"),
        (("50#-1000000*1000000" + "+0*d%!" * 13 + " <-1000000#").ljust(200, "*"), r"\*"),
    ],
)
def test_long_message_omits_detail_and_keeps_every_total(text, expected_prefix):
    result = evaluate_command(text, RandomDice(Random(1)))
    message = format_roll(result)
    assert message.startswith(expected_prefix)
    assert count_characters(message) <= 1_900
    displayed_totals = re.findall(r"\*\*([−\d,]+)\*\*", message)
    assert [int(total.replace("−", "-").replace(",", "")) for total in displayed_totals] == [
        outcome.total for outcome in result.outcomes
    ]
