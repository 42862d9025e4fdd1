"""Routes and parties for the benchmarks."""

from itertools import cycle, islice
from random import Random

from bot.presets import load_preset_climbers, load_preset_routes
from rules.actions import NextRound
from rules.base import replace
from rules.dice import RandomDice
from rules.engine import StepResult, apply_action
from rules.engine.scene_runner import set_up_scene
from rules.hazards import Hazard
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.scene import PartyMember, Scene

FIRST_NAME, SECOND_NAME = "Climber 1", "Climber 2"
MIRA = Profile("Mira", level=3, strength=12, dexterity=16, constitution=12, acrobatics="trained")
FOUR_PROFILES = (
    MIRA,
    Profile("Bran", level=4, strength=17, dexterity=13, constitution=15, hp=36, athletics="trained", armor="chain"),
    Profile("Pip", level=5, dexterity=18, hp=28, acrobatics="expert", traits=("lucky",), thief=True, race="halfling"),
    Profile("Oswin", level=2, strength=9, dexterity=15, constitution=14, hp=14, saves=("dex",)),
)


def build_veteran(name):
    """Return a profile called `name` that every ruleset allows and that tires slowly: the worst case for odds."""
    return Profile(name, 12, 16, 20, 18, 90, "trained", "expert", ("dex",), ("lucky",), pitons=999, thief=True)


def build_wall(height, **pitch):
    return Route((Pitch(height, **pitch),))


def build_fifty_pitch_route():
    """Return a 5,000 ft route in which adjacent pitches differ."""
    kinds = zip(
        cycle((60, 140, 85, 115, 100)),
        cycle(("rock", "rough", "ledges", "cracked", "tree", "rope", "slope")),
        cycle(("dry", "dry", "damp")),
        cycle(("perch", "none", "wide", "none")),
    )
    pitches = (Pitch(height, surface, wet, ledge=ledge) for height, surface, wet, ledge in islice(kinds, 50))
    return Route(tuple(pitches), "The Long Way")


def build_scene(route, profiles, **scene):
    return Scene(route, party=tuple(map(PartyMember, profiles)), **scene)


def build_largest_scene():
    return build_scene(build_fifty_pitch_route(), (build_veteran(f"Climber {number}") for number in range(1, 13)))


def build_varied_scene():
    """Return 12 climbers on 50 pitches of eight DCs, no two of whom share a calculation."""
    ledges = cycle(("perch", "wide", "none"))
    route = Route(tuple(Pitch(100 - index % 7, dc=8 + index % 8, ledge=next(ledges)) for index in range(50)))
    profiles = (
        Profile(f"Climber {index + 1}", 5, 8 + index, 20 - index, 10 + index % 6, 20 + 3 * index) for index in range(12)
    )
    return build_scene(route, profiles)


def build_archers_scene():
    """Return six climbers of level 10 on The Gannet Cliffs, with a hazard in each round on two pitches."""
    routes = (scene.route for scene in load_preset_routes().values())
    route = next(route for route in routes if route.name == "The Gannet Cliffs").reveal_hidden()
    archers = Hazard("Archers", "round", 50, ("dex", 14), "3d6", dislodge=False)
    for number in (2, 3):
        route = route.replace_pitch(number, replace(route.get_pitch(number), hazards=(archers,)))
    return build_scene(route, list_level_10_profiles())


def list_level_10_profiles():
    """Return six profiles of 60 to 100 hit points. The first has Dexterity 20, and can lead any preset route."""
    presets = load_preset_climbers()[:6]
    first, *rest = (replace(profile, level=10, hp=60 + 8 * index) for index, profile in enumerate(presets))
    return [replace(first, dexterity=20), *rest]


def build_roped_scene(route, profiles):
    return build_scene(route, profiles, rope=tuple(profile.name for profile in profiles))


def build_belayed_scene(route, piton_every, **scene):
    party = (
        PartyMember(build_veteran("Leader"), piton_every),
        PartyMember(Profile("Second", strength=14), belays="Leader"),
    )
    return Scene(route, party=party, **scene)


def build_climb(scene):
    return set_up_scene(scene).climb


def build_history(first, rounds):
    """Return the steps of `rounds` rounds. No route is that long, so each round restarts from step `first`."""
    dice = RandomDice(Random(0))
    played = [apply_action(replace(first.climb, rounds=number), NextRound(), dice) for number in range(rounds)]
    return [first, *played, StepResult(replace(first.climb, rounds=rounds), ())]
