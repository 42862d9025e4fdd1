"""Profile builders, and a driver that applies actions to a climb with scripted dice."""

from collections import deque

import pytest

from rules.actions import Adjust, Hit, Join, NextRound, Roll, Tie
from rules.base import replace
from rules.dice import DiceSource
from rules.engine import apply_action, start_climb
from rules.errors import UserError
from rules.events import AttemptMade, Landed
from rules.hazards import Hazard
from rules.options import RuleOptions
from rules.profile import Profile
from rules.route import Pitch, Route

# Faces for `bones`: a 1 on the progress die, then two failed saves.
SLIP_AND_FALL = (1, 1, 1)
# By ruleset key, the faces that make the profile of `build_thief` fall from a rough pitch.
FALLING_DICE = {
    "bones": SLIP_AND_FALL,
    **dict.fromkeys(("3e", "3.5", "5e-srd"), (1,)),
    "shadowdark": (1, 1),
    "oed": (6,),
    **dict.fromkeys(("odnd", "bx", "1e", "1e-dmg", "dsg", "2e"), (100,)),
}


def build_profile(name="Mira", **changes):
    """Return a profile with `changes`. By default it has STR +0, DEX +2, 500 hp and a 10 ft cap on a rough pitch."""
    return replace(Profile(name, dexterity=15, constitution=20, hp=500), **changes)


def build_strong_profile(name="Mira", **changes):
    """Return a profile with `changes` that gains the die + 5 feet, uncapped, on pitches of up to DC 20."""
    return build_profile(name, **{"strength": 20, "dexterity": 20, **changes})


def build_thief(name="Mira", **changes):
    """Return a profile with `changes` that can attempt a rough pitch, and fall from it, in every ruleset."""
    return build_profile(name, **{"thief": True, "ranks": 5, **changes})


class StrictScriptedDice(DiceSource):
    """Returns `faces` in order, and fails on an unexpected roll. A pool rolled after the last face is all ones."""

    def __init__(self, faces):
        self.remaining_faces = deque(faces)

    def roll(self, sides, thresholds=()):  # noqa: ARG002
        assert self.remaining_faces, f"the rules rolled a d{sides} that the script does not have"
        assert 1 <= self.remaining_faces[0] <= sides, (
            f"the rules rolled a d{sides} for the script's {self.remaining_faces[0]}"
        )
        return self.remaining_faces.popleft()

    def roll_many(self, count, sides):
        return super().roll_many(count, sides) if self.remaining_faces else [1] * count


def build_hit(name, plus=0, count=0, sides=6, saves=True):
    """Return a GM's blow of `count`d`sides` + `plus` on the climber `name`."""
    return Hit((name,), Hazard(damage=f"{count}d{sides}{plus:+}" if count else str(plus), dislodge=saves))


class ClimbDriver:
    """A climb of `pitches` (one or a list) by `party` (default: Mira). `options` are fields of `RuleOptions`."""

    def __init__(self, pitches, *party, rules="bones", direction="up", drop=0, **options):
        route = Route((pitches,) if isinstance(pitches, Pitch) else tuple(pitches), direction=direction, drop=drop)
        self.climb, self.events = start_climb(route, rules, RuleOptions(**options))
        for profile in party or (build_profile(),):
            self.apply_action(Join(profile))

    def __getitem__(self, name):
        return self.climb.get_climber(name)

    def apply_action(self, action, *faces):
        dice = StrictScriptedDice(faces)
        self.climb, self.events = apply_action(self.climb, action, dice)
        assert not dice.remaining_faces, f"the rules never rolled {list(dice.remaining_faces)}"
        return self

    def close_round(self, *faces):
        return self.apply_action(NextRound(), *faces)

    def roll_attempt(self, name, *faces):
        return self.apply_action(Roll(name), *faces)

    def set_heights(self, **heights):
        for name, height in heights.items():
            self.apply_action(Adjust(name, height=height))
        return self

    def tie_rope(self, leader, *others, gap=None):
        for name in others:
            self.apply_action(Tie(name, leader, gap))
        return self

    def get_error_message(self, action):
        with pytest.raises(UserError) as error:
            apply_action(self.climb, action, StrictScriptedDice(()))
        return str(error.value)

    def get_height(self, name="Mira"):
        return self.climb.get_height(self[name])

    def get_height_and_status(self, name="Mira"):
        return self.get_height(name), self[name].status

    def list_events(self, event_type):
        """Return the last step's events of `event_type`."""
        return [event for event in self.events if isinstance(event, event_type)]

    @property
    def landing(self):
        (landed,) = self.list_events(Landed)
        return landed

    @property
    def check(self):
        """Return the only climbing check of the last step."""
        (attempt,) = self.list_events(AttemptMade)
        (check,) = attempt.checks
        return check
