"""Assertion helpers and Hypothesis strategies for the parser tests."""

from typing import get_args

import pytest
from hypothesis import settings
from hypothesis import strategies as st

from bot.parsing.values import normalize_text
from rules import limits
from rules.errors import UserError
from rules.route import Ledge, Pitch, Surface, Wetness

seeded_settings = settings(derandomize=True, database=None, deadline=None, max_examples=60)


def get_error_message(parse, *arguments):
    """Assert that `parse(*arguments)` raises `UserError`, and return the error message."""
    with pytest.raises(UserError) as error_info:
        parse(*arguments)
    return str(error_info.value)


def sample_literal(literal):
    return st.sampled_from(get_args(literal))


def sample_range(key):
    return st.integers(*limits.RANGES[key])


@st.composite
def draw_pitch(draw):
    height = draw(st.integers(1, 1_200))
    return Pitch(
        height,
        surface=draw(sample_literal(Surface)),
        condition=draw(sample_literal(Wetness)),
        dc=draw(st.none() | sample_range("dc")),
        ledge=draw(sample_literal(Ledge)),
        traverse=draw(st.booleans()),
        pitons=tuple(sorted(draw(st.sets(st.integers(0, height), max_size=4)))),
        hidden=draw(st.booleans()),
        note=normalize_text(draw(st.text("dc 18|pitons,\"'\\#=é🧗\n", max_size=30))),
    )


pitch_tuples = st.lists(draw_pitch(), min_size=1, max_size=4).map(tuple)
