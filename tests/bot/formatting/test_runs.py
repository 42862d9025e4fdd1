"""The summary of a run fits any length limit, whatever happens in it."""

from random import Random

import pytest

from bot.formatting.rounds import format_announcements
from bot.formatting.text import escape_markdown, fits_length
from rules import limits
from rules.actions import RunRounds
from rules.dice import RandomDice
from rules.engine import apply_action
from rules.events import RunStopped, SavesRolled
from rules.route import Pitch
from tests.support.builders import ClimbDriver, build_profile

NAMES = [f"{index:032b}".replace("0", "*").replace("1", "_") for index in range(limits.MAX_CLIMBERS_PER_CLIMB)]


@pytest.fixture(scope="module")
def longest_run():
    """Return the result of a run of the maximum length, by a full party whose saves cannot fail."""
    party = (build_profile(name, dexterity=20, save_bonus=10) for name in NAMES)
    driver = ClimbDriver([Pitch(100, dc=10, ledge="wide")] * 50, *party)
    return apply_action(driver.climb, RunRounds(), RandomDice(Random(0)))


@pytest.mark.parametrize("max_length", [400, 1_000, 2_000, 3_900])
def test_the_longest_run_fits_and_says_why_it_stopped(longest_run, max_length):
    climb, events = longest_run
    assert events[-1] == RunStopped("limit") and sum(isinstance(event, SavesRolled) for event in events) > 50
    text = format_announcements(climb, [(1, events)], max_length)
    assert fits_length(text, max_length) and "Rounds 1 to 200" in text and "Stopped after 200 rounds" in text
    if max_length >= 2_000:
        assert all(f"**{escape_markdown(name)}** climbs" in text for name in NAMES)
