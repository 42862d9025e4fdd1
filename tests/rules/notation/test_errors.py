"""Test invalid notation and its error messages."""

from random import Random

import pytest

from rules.dice import RandomDice, ScriptedDice
from rules.errors import UserError
from rules.notation.evaluator import evaluate_command


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("4d6xx3", "don't know the operator “xx3”"),
        ("3d6 cs4", "operator “cs4”"),
        ("3d6 cs 4 hits", "operator “cs4”"),
        ("1d20 kk2", "operator “kk2”"),
        ("1d20 adv kk2", "operator “kk2”"),
        ("4d6 ns", "operator “ns”"),
        ("3d6!!", "operator “!!”"),
        ("4d6 drop lowest", "operator “drop”"),
        ("1d20+5 t4", "can't read “t4”"),
        ("1d20 5", "can't read “5”"),
        ("1d20 1d6", "can't read “1d6”"),
        ("3d6! 2d6", "can't read “2d6”"),
        ("1d20 ➕ 5", "can't read “➕ 5”"),
        ("hello", "can't read “hello”"),
        ("1d20 d6", "put + between two rolls"),
        (" ", "nothing to roll"),
        ("1d20+", "needs dice or a number"),
        ("(1d20", "needs a closing bracket"),
        ("2d6ro", "“ro” needs a number"),
        ("2d6mi<3", "plain number, as in mi3"),
        ("4d6kh>3", "plain number, as in kh3"),
        ("2d6 adv", "need a 1d20"),
        ("1d20 adv dis", "just once"),
        ("1d0", "at least one side"),
        ("1d1!", "Every face of a d1 would explode"),
        ("d6ie1", "Every face of a d6 would explode"),
        ("d6rr<7", "Every face of a d6 would be rerolled"),
        ("d6rr<3rr3rr>3", "Every face of a d6 would be rerolled"),
        ("9999999d6", "more than 10,000 dice"),
        ("5000d6+5001d6", "more than 10,000 dice"),
        ("50#201d6", "more than 10,000 dice"),
        ("0#1d6", "from 1 to 50 times"),
        ("51#1d6", "from 1 to 50 times"),
        ("1d1000001", "up to 1,000,000"),
        ("1d6+" + "9" * 100, "up to 1,000,000"),
        ("1000000*1000000*2", "Totals go up to"),
        ("1d6" + "mi1" * 9, "8 operators"),
        ("1d6 " + "a" * 197, "200 characters long, and that is 201"),
        ("(" * 11 + "1d6" + ")" * 11, "10 deep"),
        ("1/0", "divides by zero"),
    ],
)
def test_invalid_input_raises_before_any_die_is_rolled(text, expected_message):
    with pytest.raises(UserError) as error:
        evaluate_command(text, ScriptedDice([]))
    assert expected_message in str(error.value)


@pytest.mark.parametrize(
    ("text", "cause", "working_form"),
    [
        ("3 (Stat Roll) 4d6 k3", "“4d6” is in the label", "3#4d6k3"),
        ("1d20 ! Attack; 1d8 ! Damage", "“1d8” is in the label", "1d8 + 2d6"),
        ("1d20 attack and d4 bless", "“d4” is in the label", "1d8 + 2d6"),
        ("1d20 ! 2d6", "“2d6” is in the label", "1d8 + 2d6"),
        ("1d20; 1d8", "one roll at a time", "2#1d20"),
        ("1d20 to hit with a +1 sword", "“+1” is in the label", "1d20+5 stealth"),
        ("1d20 ! stealth +5", "“+5” is in the label", "1d20+5 stealth"),
        ("1d20 (stealth +5)", "“+5” is in the label", "1d20+5 stealth"),
        ("1d20 goblin-2", "“-2” is in the label", "1d20+5 stealth"),
        ("1d20 DC 10 + 5", "“+ 5” is in the label", "1d20+5 stealth"),
        ("1d20 stealth ➕ 5", "“➕ 5” is in the label", "1d20+5 stealth"),
        ("1d20 stealth plus 5", "“plus 5” is in the label", "1d20+5 stealth"),
        ("1d20 stealth + dex", "“+ dex” is in the label", "1d20+5 stealth"),
        ("1d20 jump +5ft", "“+5” is in the label", "1d20+5 stealth"),
        ("3d6 damage exploding", "“exploding” is in the label", "4d6kh3 stats"),
        ("1d8 crit x2", "“x2” is in the label", "1d20+5 stealth"),
        ("4d6 stats kh3", "“kh3” is in the label", "4d6kh3 stats"),
        ("4d6 stats drop the lowest", "“drop the lowest” is in the label", "4d6kh3 stats"),
        ("2d6 fire ro<3", "“ro<3” is in the label", "4d6kh3 stats"),
        ("1d20 take advantage of him", "“advantage of”", "1d20 adv"),
        ("1d20 double advantage", "“double advantage”", "3d20kh1"),
        ("1d8 damage with advantage", "need a 1d20", "2d8kh1"),
        ("+d%", "either die", "2d%kl1"),
        ("4d6++3", "“++” to each die", "4d6+4*3"),
        ("4d6--2", "“--” to each die", "4d6-4*3"),
        ("2d6!p=5", "penetrating", "2d6e6p5"),
        ("1d20ro<1", "“ro<1” matches no face", "ro=1"),
        ("1d6e>6", "“e>6” matches no face", "e=6"),
        ("4d6k>6", "“k>6” matches no face", "k=6"),
        ("5d6t7", "“t7” matches no face", "t=6"),
        ("3d10k1d1", "Dropping 1 of 1", "3d10d1k1"),
        ("4d6dl2dh2", "Dropping 4 of 4", "3d10d1k1"),
        ("2d6ro1d2", "Dropping 2 of 2", "3d10d1k1"),
        ("4d6kh0", "Keeping 0", "2d20kh1"),
        ("4d6p<7", "every face", "4d6p1"),
        ("5d10f1", "needs a target", "5d10 t8 f1"),
        ("4dFkh1", "can't take “kh1”", "4dF+1"),
    ],
)
def test_unapplied_notation_is_rejected_with_a_working_form(text, cause, working_form):
    with pytest.raises(UserError) as error:
        evaluate_command(text, ScriptedDice([]))
    assert cause in str(error.value)
    assert working_form in str(error.value)


def test_dice_can_make_a_divisor_zero():
    with pytest.raises(UserError, match="divides by zero"):
        evaluate_command("6/(1d4-1)", ScriptedDice([1]))


@pytest.mark.parametrize("text", ["10000d6!", "10000d6ro1", "50#200d6!", "20d1000000rr>1"])
def test_explosions_and_rerolls_count_towards_the_limit(text):
    with pytest.raises(UserError, match="more than 10,000 dice"):
        evaluate_command(text, RandomDice(Random(1)))


@pytest.mark.parametrize(
    ("text", "expected_total"),
    [
        ("10000d1", 10_000),
        ("(" * 10 + "1d1" + ")" * 10, 1),
        ("+".join(["(1)"] * 50), 50),
        ("+".join("1" * 100), 100),
        ("1000000*1000000", 10**12),
    ],
)
def test_limits_are_inclusive(text, expected_total):
    assert evaluate_command(text, RandomDice(Random(1))).outcomes[0].total == expected_total
