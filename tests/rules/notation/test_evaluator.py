"""Test the totals and labels of valid notation, with scripted dice."""

import pytest

from rules.dice import ScriptedDice
from rules.errors import DiceExhaustedError
from rules.notation.evaluator import evaluate_command


def roll_totals(text, faces):
    dice = ScriptedDice(faces)
    result = evaluate_command(text, dice)
    with pytest.raises(DiceExhaustedError):
        dice.roll(1_000_000)
    return [outcome.total for outcome in result.outcomes]


@pytest.mark.parametrize(
    ("spellings", "faces", "total"),
    [
        ("1d20+5|d20+5|1D20 + 5|  1 d 20\t+\n5 |+1d20+5", [11], 16),
        ("d%|1D%|d100", [100], 100),
        ("0d6+2", [], 2),
        ("4d6kh3|4d6k3|4d6 KH 3|4d6dl1|4d6dl|4d6d1|4d6 d1|4d6pl1", [3, 1, 6, 3], 12),
        ("4d6kl3|4d6dh1|4d6ph1", [3, 1, 6, 3], 7),
        ("2d20k1|2d20kh|2d20kh1|1d20 adv|1d20ADV|adv d20|1d20 advantage|1d20 with advantage", [4, 17], 17),
        ("2d20kl1+5|1d20+5 dis|1d20 dis +5|5+1d20 disadv|(1d20+5) disadvantage", [4, 17], 9),
        ("1d4+1d20+1d20 adv", [2, 4, 17, 3], 22),
        ("1d20ro1 adv", [1, 1, 9], 9),
        ("2d6kh3", [2, 5], 7),
        ("4d6k>2|4d6k>=3|4d6p<3|4d6p1p2", [3, 1, 6, 2], 9),
        ("4d6k=3", [3, 1, 6, 3], 6),
        ("4d6kh1kl1", [3, 1, 6, 3], 7),
        ("4d6 d1 kl2", [3, 1, 6, 4], 7),
        ("3d6!|3d6 !|3d6e6|3d6 e|3d6 ie6|3d6 IE|3d6!6|3d6e>5", [6, 2, 6, 6, 1, 3], 24),
        ("3d6!+2|3d6 ! + 2", [6, 2, 1, 3], 14),
        ("2d6e5", [5, 6, 5, 1], 17),
        ("2d6ie5|2d6!5|2d6!>4|2d6e5e6", [5, 6, 5, 1, 2], 19),
        ("2d6!kh2|2d6 ! kh2|2d6 e6 k2", [6, 2, 5], 11),
        ("2d6kl1!", [6, 2], 2),
        ("3d6ra6|3d6rah1", [6, 6, 1, 6], 19),
        ("2d6ral1", [6, 1, 3], 10),
        ("2d6ro1|2d6r1|2d6rol1", [1, 4, 1], 5),
        ("2d6roh1", [1, 4, 2], 3),
        ("2d6ro<3|2d6 r2|2d6ro<=2|2d6ro1ro2", [1, 2, 2, 6], 8),
        ("2d6rr1|2d6ir1", [1, 4, 1, 1, 2], 6),
        ("2d6rr<3|2d6 ir2", [1, 4, 2, 3], 7),
        ("3d6mi3", [1, 3, 5], 11),
        ("3d6ma3", [1, 3, 5], 7),
        ("3d6mi2ma4", [1, 3, 5], 9),
        ("2+1d6*3|2+1d6×3", [4], 14),
        ("(2+1d6)*3", [4], 18),
        ("10-1d6-1|10−1d6–1|10—1d6+-1", [4], 5),
        ("1d8/2|1d8÷2|1d8//2", [7], 3),
        ("-1d8/2", [7], -4),
        ("1d8/2*2", [7], 6),
        ("1d8[cold]+2d6 [fire] [magic]", [7, 1, 2], 10),
        ("1d20+5 stealth with advantage|1d20+5 (advantage)|1d20+5 (adv)|1d20+5, advantage!", [4, 17], 22),
        ("+d20+5 ! testing|1d20+5 ! with advantage|advantage d20+5|1d20 stealth w/ adv +5", [4, 17], 22),
        ("-d20|−D20|1#-d20|1d20 stealth at a disadvantage|1d20 (dis)|1d20 hide, disadvantage.", [4, 17], 4),
        ("+d8", [2, 7], 7),
        ("-1d20|0-d20", [4], -4),
        ("1d8 slashing + 3|1d8 stealth +3|1d8 stealth+3|1d8 (cold) + 3 fire|1d8 🔥 hot +4 [ring] -1", [4], 7),
        ("1d8 cold + 2d6 fire|1d8 cold +1d6 fire + d6 acid", [7, 1, 2], 10),
        ("1d20 save -1d4 bane", [7, 2], 5),
        ("2d6 fire / 2", [6, 3], 4),
        ("(1d8 slashing + 3)*2", [4], 14),
        ("5d10 t7|5d10t>6|5d10 t 7 hits|5d10t7t10", [7, 6, 10, 1, 8], 3),
        ("5d10 t8 f1|5d10 f1 t8", [1, 1, 10, 1, 7], -2),
        ("2d10 t8 ie10|2d10!t8", [10, 3, 9], 2),
        ("3d10kh1t7|3d10t7kh1", [8, 9, 10], 1),
        ("4dF+1|4df + 1|3dF + dF fate +1", [1, 2, 3, 3], 2),
        ("3d10d1k1", [2, 9, 5], 9),
        ("1d6!d1", [6, 2], 6),
        ("3d6dl2dl1", [1, 2, 3], 3),
        ("1d6mi8ro8", [1, 2], 2),
    ],
)
def test_total(spellings, faces, total):
    for text in spellings.split("|"):
        assert roll_totals(text, faces) == [total], text


@pytest.mark.parametrize(
    ("spellings", "faces", "expected"),
    [
        ("3#1d20+5 >= 15|3#1d20+5≥15|3#1d20 stealth +5 >= 15", [9, 10, 11], [False, True, True]),
        ("3#1d20>10|3#1d20kh1>10", [9, 10, 11], [False, False, True]),
        ("3#1d20<10", [9, 10, 11], [True, False, False]),
        ("3#1d20=10|3#1d20 == 10", [9, 10, 11], [False, True, False]),
        ("2#3d6<=12", [4, 4, 4, 4, 4, 5], [True, False]),
        ("2#1d6! >= 4", [4, 3], [True, False]),
        ("2#1dF > -1", [1, 2], [False, True]),
        ("1d20+5 >= 15 adv", [4, 17], [True]),
    ],
)
def test_comparison(spellings, faces, expected):
    for text in spellings.split("|"):
        assert [outcome.passed for outcome in evaluate_command(text, ScriptedDice(faces)).outcomes] == expected, text


@pytest.mark.parametrize("text", ["2#2d6kh1+1", "2 # 2d6kh1+1", "2 2d6 k1 +1"])
def test_each_repeat_rolls_new_dice(text):
    assert roll_totals(text, [1, 4, 6, 2]) == [5, 7]


@pytest.mark.parametrize(
    ("text", "formula", "label"),
    [
        ("1D20+6 dex save", "1d20+6", "dex save"),
        ("1d20 + 3 Death save", "1d20+3", "Death save"),
        ("1d20 ! label", "1d20", "label"),
        ("1d20 !soak", "1d20", "soak"),
        ("1d20 ! 2nd try", "1d20", "2nd try"),
        ("1d20 ! goblin2", "1d20", "goblin2"),
        ("1d8 # label", "1d8", "label"),
        ("1d8#t4 + 1d6 adv", "1d8", "t4 + 1d6 adv"),
        ("2#1d8 # twice", "2#1d8", "twice"),
        ("1d6! fire", "1d6e6", "fire"),
        ("1d6 e fire", "1d6e6", "fire"),
        ("1d20 stealth adv at night", "2d20kh1", "stealth at night"),
        ("1d20 no advantage", "1d20", "no advantage"),
        ("1d20 disarm", "1d20", "disarm"),
        ("1d20 keep the dragon grappled", "1d20", "keep the dragon grappled"),
        ("1d20 # to hit with a +1 sword", "1d20", "to hit with a +1 sword"),
        ("1d20 to hit [+1 sword, adv]", "1d20", "to hit [+1 sword, adv]"),
        ("1d20 [c++]", "1d20[c++]", ""),
        ("1d20 stealth +5", "1d20+5", "stealth"),
        ("1d8 cold + 2d6 fire", "1d8+2d6", "cold, fire"),
        ("1d20 stealth with advantage", "2d20kh1", "stealth"),
        ("2d20kh1 stealth with advantage", "2d20kh1", "stealth"),
        ("1d20 hide without disadvantage", "1d20", "hide without disadvantage"),
        ("1d20 two-handed - 2nd try", "1d20", "two-handed - 2nd try"),
        ("1d20 <:d20:123> <@456> :adv:", "1d20", "<:d20:123> <@456> :adv:"),
        ("1d20 DC15", "1d20", "DC15"),
        ("1d20 vs 15", "1d20", "vs 15"),
        ("1d20 d'Artagnan", "1d20", "d'Artagnan"),
        ("1d20 (stealth)", "1d20", "(stealth)"),
        ("1d20 ловкость", "1d20", "ловкость"),
        ("1d20 🔥", "1d20", "🔥"),
        ("1d20 <#123>", "1d20", "<#123>"),
        ("1d8 [bolt #2 adv] hit", "1d8[bolt #2 adv]", "hit"),
    ],
)
def test_label(text, formula, label):
    result = evaluate_command(text, ScriptedDice([2, 2, 2]))
    assert (result.formula, result.label) == (evaluate_command(formula, ScriptedDice([2, 2, 2])).formula, label)
