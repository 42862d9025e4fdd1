"""The wall image: validity, redaction of hidden pitches, and alt text."""

import pickle
import subprocess
import sys
from io import BytesIO
from random import Random
from typing import get_args

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image

from bot.rendering.initials import get_token_labels
from bot.rendering.layout import HEIGHT, WIDTH
from bot.rendering.palette import quantize_image
from bot.rendering.sprites import render_token
from bot.rendering.status import get_displayed_status
from bot.rendering.wall import render_wall
from rules.actions import Haul
from rules.base import replace
from rules.engine.queries import build_attempt_context
from rules.events import Landed
from rules.profile import Profile
from rules.route import Direction, Ledge, Pitch, Route, Surface, Wetness
from rules.rulesets import RULESETS
from rules.state import Climb, Climber, Rope, Status

TOKEN_SIZES = (32, 40)
SURFACES = get_args(Surface)
EXTREME_ROUTES = {
    "one foot": Route((Pitch(1),)),
    "short": Route((Pitch(20, "rock", "slippery"),)),
    "tall": Route((Pitch(5000, "tree"),), direction="rappel"),
    "chasm": Route((Pitch(60, traverse=True),), drop=5000),
    "fifty pitches": Route(tuple(Pitch(100, SURFACES[n % 11], "damp", ledge="wide") for n in range(50))),
    "fifty steps": Route(tuple(Pitch(100, SURFACES[n % 11], traverse=n % 2 == 0) for n in range(50))),
    "fifty traverses": Route((Pitch(1, traverse=True, ledge="perch"),) * 50),
}


def build_climber(name, position=0, **state):
    return Climber(Profile(name), hp=10, pitons=0, position=position, **state)


def generate_scene(rng):
    """Return a random climb, its falls and an optional risk, generated from `rng`."""
    choose, traverse_probability = rng.choice, rng.random()
    pitches = tuple(
        Pitch(
            choose((1, 7, 30, 100)),
            choose(SURFACES),
            choose(get_args(Wetness)),
            ledge=choose(get_args(Ledge)),
            traverse=rng.random() < traverse_probability,
            hidden=rng.random() < 0.1,
            roped=rng.random() < 0.1,
        )
        for _ in range(choose((1, 2, 3, 8, 50)))
    )
    route = Route(pitches, direction=choose(get_args(Direction)), drop=choose((0, 0, 5, 900)))
    positions = [0, route.length, *rng.choices(range(route.length), k=3)]
    names = [f"Climber {index}" for index in range(rng.randint(0, 12))]
    party = tuple(
        build_climber(name, route.foot, depth_below_foot=route.drop)
        if rng.random() < 0.2
        else build_climber(
            name,
            choose(positions),
            status=choose(get_args(Status)),
            belays=choose(names),
            hauls=Haul(name, choose(names)),
        )
        for name in names
    )
    pitons = tuple(range(0, route.length, 10))
    climb = Climb(route, choose(list(RULESETS)), climbers=party, pitons=pitons, ropes=(Rope(tuple(names[:3])),))
    falls = [
        Landed(climber.name, 30, choose((True, False)), 10, 5, choose(positions), climb.get_height(climber))
        for climber in party[::3]
    ]
    return climb, falls, choose(((), [0.5 / route.length] * (route.length + 1)))


def assert_valid_wall(climb, falls=(), risk=()):
    picture = render_wall(climb, falls, risk)
    image = Image.open(BytesIO(picture.png))
    image.load()
    assert (image.format, image.mode, image.size) == ("PNG", "P", (WIDTH, HEIGHT))
    assert len(picture.png) <= 60_000
    assert 0 < len(picture.alt) <= 1024

    labels = get_token_labels(climb)
    for number, climber in enumerate(climb.climbers, 1):
        assert find_token(image, number, labels[climber.name], get_displayed_status(climb, climber)), (
            f"token {number} is missing, clipped or covered"
        )


def find_token(image, number, label, status):
    """Return the (x, y) at which `image` has every opaque pixel of token `number` with `status`, or None."""
    pixels = np.asarray(image)
    for size in TOKEN_SIZES:
        sprite = render_token(number, label, size, status)
        expected = np.asarray(quantize_image(sprite.convert("RGB")))
        windows = sliding_window_view(pixels, expected.shape)
        opaque = np.asarray(sprite.getchannel("A")) == 255
        middle = sprite.height // 2
        columns = np.flatnonzero(opaque[middle])[::4]
        for y, x in np.argwhere((windows[:, :, middle, columns] == expected[middle, columns]).all(axis=-1)):
            if np.array_equal(windows[y, x][opaque], expected[opaque]):
                return x, y
    return None


@pytest.mark.parametrize("route", EXTREME_ROUTES.values(), ids=EXTREME_ROUTES)
def test_extreme_route_renders_empty_and_with_full_party_at_one_position(route):
    assert_valid_wall(Climb(route))
    for position in (0, route.length // 2, route.length):
        climb = Climb(route, climbers=tuple(build_climber(f"{index:名>32}", position) for index in range(12)))
        assert_valid_wall(climb)
        assert_valid_wall(climb, risk=[0.0001] * (route.length + 1))


@pytest.mark.parametrize("seed", range(80))
def test_random_climb_renders(seed):
    assert_valid_wall(*generate_scene(Random(seed)))


def test_picture_is_independent_of_hidden_pitch_fields():
    easy_route = Route((Pitch(30), Pitch(40, "ladder", hidden=True), Pitch(10)))
    hard_route = easy_route.replace_pitch(
        2, Pitch(40, "smooth", "slippery", 30, "wide", pitons=(5,), hidden=True, roped=True)
    )
    assert render_wall(Climb(easy_route)) == render_wall(Climb(hard_route, pitons=hard_route.fixed_pitons))


def test_each_status_renders_differently():
    climbs = [
        Climb(EXTREME_ROUTES["short"], climbers=(build_climber("Mira", status=status),)) for status in get_args(Status)
    ]
    assert len({render_wall(climb).png for climb in climbs}) == len(climbs)


def test_token_moves_horizontally_in_proportion_on_traverse():
    climbs = [Climb(EXTREME_ROUTES["chasm"], climbers=(build_climber("Mira", position),)) for position in (10, 20, 50)]
    images = [Image.open(BytesIO(render_wall(climb).png)) for climb in climbs]
    xs, ys = zip(*(find_token(image, 1, "M", "climbing") for image in images), strict=True)
    assert len(set(ys)) == 1
    assert xs[0] < xs[1]
    assert xs[2] - xs[1] == pytest.approx(3 * (xs[1] - xs[0]), abs=3)


def test_alt_text_describes_route_climbers_and_fall():
    pitches = (Pitch(40, "rock", "damp", ledge="perch"), Pitch(20, traverse=True, hidden=True))
    party = (build_climber("Bran", 45), build_climber("Mira", depth_below_foot=30, status="down"))
    climb = Climb(Route(pitches, "The Weeping Wall", drop=30), climbers=party, pitons=(10,))
    assert render_wall(climb, [Landed("Mira", 55, False, 10, 0, 25, -30)]).alt == (
        "The Weeping Wall: a climb of 60 ft over a drop of 30 ft. 1 Bran is climbing at 40 ft, 5 ft across. "
        "2 Mira is down 30 ft below the foot. Mira fell 55 ft to −30 ft. "
        "The route is 40 ft (rock, damp, DC 14) to a perch; then 20 ft across (hidden in fog). It has 1 piton."
    )


def test_roped_pitch_shows_rope_dc_only_if_ruleset_has_dcs():
    climb = Climb(Route((Pitch(30, "smooth", roped=True),)))
    assert "(smooth, fixed rope, DC 5)" in render_wall(climb).alt
    assert "DC" not in render_wall(replace(climb, rules="bx")).alt


@pytest.mark.parametrize("direction", get_args(Direction))
@pytest.mark.parametrize("traverse", [False, True])
@pytest.mark.parametrize("roped", [False, True])
def test_displayed_dc_equals_rolled_dc(direction, traverse, roped):
    climb = Climb(
        Route((Pitch(30, traverse=traverse, roped=roped),), direction=direction), climbers=(build_climber("Mira"),)
    )
    expected_dc = climb.ruleset.get_dc(build_attempt_context(climb, climb.climbers[0]).pitch)
    assert f"DC {expected_dc})" in render_wall(climb).alt


def test_traverse_on_rappel_is_drawn_without_rope():
    route = Route((Pitch(30, traverse=True),), direction="rappel")
    picture = render_wall(Climb(route))
    assert "30 ft across (rough, DC 15)" in picture.alt
    assert picture.png == render_wall(Climb(replace(route, direction="down"))).png


def test_picture_is_picklable():
    picture = render_wall(Climb(EXTREME_ROUTES["short"]))
    assert pickle.loads(pickle.dumps(picture)) == picture


def test_wall_module_imports_neither_numpy_nor_discord():
    script = "import sys, bot.rendering.wall; assert not {'numpy', 'discord'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
