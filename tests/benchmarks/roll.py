"""Rolling and formatting, against the d20 library. Both cache the expressions that they have parsed."""

from functools import partial
from timeit import timeit

from bot.formatting import dice_notation
from bot.services.entropy import BufferedSystemRandom
from rules.dice import RandomDice
from rules.notation import command_parser, expression_parser
from rules.notation.evaluator import evaluate_command
from tests.benchmarks.report import Metric, print_table

try:
    import d20
except ImportError:
    d20 = None

EXPRESSIONS = [
    "1d20+5",
    "2d20kh1+5",
    "4d6kh3",
    "21d6e6",
    "210d6e6",
    "d8",
    "8d6",
    "2d6ro<3+4",
    "(1d8+4)*2",
    "1d8[cold]+3d6[fire]+5",
    "10d10rr1kl4",
    "8d6mi2",
    "3d1000",
    "500d20",
]
ROUNDS = 15
CALLS = 50

DICE = RandomDice(BufferedSystemRandom())


def run_benchmark():
    if d20:
        print_table(("roll", "Piton", "d20", "ratio", "ratio, uncached"), map(_build_row, EXPRESSIONS))
    else:
        # d20 asks for the old lark-parser, which would overwrite lark.
        print("\nSkipped: run `pip install --no-deps --target DIR d20 cachetools`, and add DIR to PYTHONPATH.")


def _build_row(text):
    piton_time, d20_time, piton_uncached_time, d20_uncached_time = _measure_microseconds(text)
    ratio = Metric(d20_time / piton_time, "×")
    uncached = Metric(d20_uncached_time / piton_uncached_time, "×")
    return f"`{text}`", Metric(piton_time, "µs"), Metric(d20_time, "µs"), ratio, uncached


def _measure_microseconds(text):
    """Return each implementation's best time for `text`. Runs are interleaved so that load affects all equally."""
    rollers = (_roll_piton, _roll_d20, _roll_piton_uncached, _roll_d20_uncached)
    rounds = [[timeit(partial(roller, text), number=CALLS) for roller in rollers] for _ in range(ROUNDS)]
    return [min(seconds) / CALLS * 1e6 for seconds in zip(*rounds, strict=True)]


def _roll_piton(text):
    return dice_notation.format_roll(evaluate_command(text, DICE))


def _roll_d20(text):
    return str(d20.roll(text))


def _roll_piton_uncached(text):
    for cached in (
        command_parser.parse_command,
        expression_parser.parse_expression,
        dice_notation._build_template_and_legend,
    ):
        cached.cache_clear()
    return _roll_piton(text)


def _roll_d20_uncached(text):
    # Bypassing d20's cache excludes the cost of filling and clearing it.
    return str(d20.roll(d20.diceast.parser.parse(text, start="expr")))
