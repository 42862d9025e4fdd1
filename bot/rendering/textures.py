"""Cached procedural textures for the backdrop, the surrounding rock and each surface."""

from collections.abc import Callable
from functools import cache
from itertools import pairwise, product
from math import cos, pi, sin
from random import Random

from PIL import Image

from bot.rendering import palette
from bot.rendering.canvas import SupersampledCanvas
from bot.rendering.geometry import Point
from bot.rendering.layout import GROUND_Y, HEIGHT, WIDTH
from bot.rendering.palette import (
    CRAG,
    HEMP,
    MUTED,
    NEAR_BLACK,
    RIDGES,
    SKY,
    WATER,
    WHITE,
    Colour,
    adjust_brightness,
    blend_colours,
    build_gradient,
)
from rules.route import Surface, Wetness

_TILE_SIZE = 144
PatternFunction = Callable[[SupersampledCanvas, Colour, Random], None]
TOWER_EDGE_OVERLAP = 8  # pixels by which a tower edge overlaps the adjacent face


@cache
def render_surface(surface: Surface, condition: Wetness) -> Image.Image:
    """Return a seamless tile for `surface` in `condition`. Surfaces differ in pattern as well as colour."""
    draw_pattern, colour = _SURFACE_STYLES[surface]
    return _render_tile(draw_pattern, colour, condition)


def get_surface_colour(surface: Surface) -> Colour:
    return _SURFACE_STYLES[surface][1]


@cache
def render_fog() -> Image.Image:
    return _render_tile(_draw_clouds, palette.FOG, "dry")


def _render_tile(draw_pattern: PatternFunction, colour: Colour, condition: Wetness) -> Image.Image:
    canvas = SupersampledCanvas(_TILE_SIZE, _TILE_SIZE, colour, tileable=True)
    draw_pattern(canvas, colour, Random(4))
    if condition != "dry":
        _draw_water(canvas, Random(2), streaming=condition == "slippery")
    return canvas.downsample().convert("RGB")


def _generate_jittered_grid(column_count: int, row_count: int, rng: Random) -> list[Point]:
    """Return `column_count` × `row_count` points that cover the tile, each displaced by `rng`."""
    return [
        (
            (column + row % 2 / 2 + rng.random() / 2) * _TILE_SIZE / column_count,
            (row + rng.random() / 2) * _TILE_SIZE / row_count,
        )
        for row, column in product(range(row_count), range(column_count))
    ]


def _draw_masonry(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    canvas.draw_rectangle(0, 0, _TILE_SIZE, _TILE_SIZE, adjust_brightness(colour, -3))
    for top in range(0, _TILE_SIZE, 24):
        shift = top % 48 + rng.randint(-5, 5)
        for left, right in pairwise((0, rng.randint(40, 56), rng.randint(88, 104), _TILE_SIZE)):
            shade = rng.choice((-1, -1, 0, 0, -2))
            canvas.draw_rectangle(
                left + shift + 1, top + 1, right + shift - 1, top + 23, adjust_brightness(colour, shade + 1), 3
            )
            canvas.draw_rectangle(
                left + shift + 1, top + 3, right + shift - 1, top + 23, adjust_brightness(colour, shade), 3
            )


def _draw_boulders(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    canvas.draw_rectangle(0, 0, _TILE_SIZE, _TILE_SIZE, adjust_brightness(colour, -3))
    for x, y in rng.sample(_generate_jittered_grid(4, 4, rng), 16):
        corners = ((-24, 6), (-17, -15), (3, -22), (23, -9), (22, 14), (-4, 21))
        outline = [(x + dx + rng.randint(-5, 5), y + dy + rng.randint(-4, 4)) for dx, dy in corners]
        shade = rng.choice((-1, 0, 0))
        canvas.draw_polygon([(px + 1, py + 4) for px, py in outline], adjust_brightness(colour, -4))
        canvas.draw_polygon(outline, adjust_brightness(colour, shade))
        canvas.draw_polygon([*outline[:3], (x, y - 3)], adjust_brightness(colour, shade + 1))
        canvas.draw_polygon([*outline[3:], (x, y - 3)], adjust_brightness(colour, shade - 1))


def _draw_cracks(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    for x in (20, 68, 112):
        crack = [(x + rng.randint(-11, 11), y) for y in range(0, _TILE_SIZE, 18)]
        crack.append((crack[0][0], _TILE_SIZE))
        canvas.draw_polygon([*crack, *((px - 9, py) for px, py in reversed(crack))], adjust_brightness(colour, -1))
        canvas.draw_line([(px + 2, py) for px, py in crack], adjust_brightness(colour, 1), 2)
        canvas.draw_line(crack, adjust_brightness(colour, -5), 2.4)
        for px, py in rng.sample(crack, 2):
            side = rng.choice((-1, 1))
            canvas.draw_line(
                [(px, py), (px + 12 * side, py + 6), (px + 19 * side, py + 20)], adjust_brightness(colour, -4), 1.4
            )


def _draw_polish(canvas: SupersampledCanvas, colour: Colour, _rng: Random) -> None:
    for x, width, shade in ((10, 34, 1), (52, 7, 1), (108, 3, 2)):
        canvas.draw_polygon(
            [(x, _TILE_SIZE), (x + width, _TILE_SIZE), (x + width + _TILE_SIZE, 0), (x + _TILE_SIZE, 0)],
            adjust_brightness(colour, shade),
        )


def _draw_roofs(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    for top in range(0, _TILE_SIZE, 48):
        for drop, shade in ((0, -5), (18, -3), (28, -1), (37, 0)):
            canvas.draw_rectangle(0, top + drop, _TILE_SIZE, top + 48, adjust_brightness(colour, shade))
    for top, left in product(range(0, _TILE_SIZE, 48), range(0, _TILE_SIZE, 24)):
        x = left + top / 4
        tip = (x + rng.randint(9, 15), top + rng.randint(10, 26))
        canvas.draw_polygon([(x, top - 1), (x + 24, top - 1), tip], colour)
        canvas.draw_polygon([(x, top - 1), (x + 9, top - 1), tip], adjust_brightness(colour, 1))


def _draw_shelves(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    for top in range(0, _TILE_SIZE, 48):
        canvas.draw_rectangle(0, top, _TILE_SIZE, top + 24, adjust_brightness(colour, -1))
    for grid_x, grid_y in _generate_jittered_grid(2, 6, rng):
        x, y, width = round(grid_x), grid_y // 24 * 24, rng.randint(34, 54)
        canvas.draw_polygon(
            [(x, y + 3), (x + width, y + 3), (x + width - 7, y + 12), (x + 9, y + 10)], adjust_brightness(colour, -4)
        )
        canvas.draw_rectangle(x, y, x + width, y + 5, adjust_brightness(colour, 2), 2)


def _draw_hillside(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    for top in range(0, _TILE_SIZE, 72):
        canvas.draw_polygon(
            [(0, top + 72), (_TILE_SIZE, top), (_TILE_SIZE, top + 30), (0, top + 102)], adjust_brightness(colour, -1)
        )
    for index, (x, y) in enumerate(_generate_jittered_grid(4, 4, rng)):
        if index % 3:
            canvas.draw_line(
                [(x - 5, y - 5), (x - 1, y), (x, y - 8), (x + 1, y), (x + 5, y - 5)], adjust_brightness(colour, -3), 1.4
            )
        else:
            canvas.draw_polygon(
                [(x - 7, y + 3), (x - 4, y - 4), (x + 4, y - 6), (x + 8, y - 1)], adjust_brightness(palette.STONE, 2)
            )


def _draw_clouds(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    for x, y in _generate_jittered_grid(3, 4, rng):
        for lift, shade in ((3, 1), (0, 0)):
            for dx, dy, radius in ((-17, 6, 13), (0, 0, 18), (19, 7, 12)):
                canvas.draw_circle(x + dx, y + dy - lift, radius, adjust_brightness(colour, shade))


def _draw_foliage(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    canvas.draw_rectangle(0, 0, _TILE_SIZE, _TILE_SIZE, adjust_brightness(colour, -4))
    for shade in (-2, -1, 0, 1):
        for x, y in _generate_jittered_grid(4, 4 - (shade > 0), rng):
            for dx, dy in ((-7, 2), (0, -4), (7, 3)):
                canvas.draw_circle(
                    x + dx + 11 * shade, y + dy + 7 * shade, 7 - 2 * shade, adjust_brightness(colour, shade)
                )


def _draw_shaft(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    canvas.draw_rectangle(0, 0, _TILE_SIZE, _TILE_SIZE, adjust_brightness(colour, -4))
    for x, y in _generate_jittered_grid(4, 2, rng):
        canvas.draw_line([(x, y), (x, y + rng.randint(20, 50))], adjust_brightness(colour, -2), 2)


def _draw_planks(canvas: SupersampledCanvas, colour: Colour, rng: Random) -> None:
    canvas.draw_rectangle(0, 0, _TILE_SIZE, _TILE_SIZE, adjust_brightness(colour, -5))
    for left in range(0, _TILE_SIZE, 24):
        top = rng.randrange(_TILE_SIZE)
        canvas.draw_rectangle(
            left + 1, top + 1, left + 23, top + _TILE_SIZE - 1, adjust_brightness(colour, rng.choice((-2, -3)))
        )


def _draw_water(canvas: SupersampledCanvas, rng: Random, *, streaming: bool) -> None:
    """Draw droplets, with vertical streaks if `streaming`."""
    for x, y in _generate_jittered_grid(3, 2, rng):
        x = round(x)
        if streaming:
            canvas.draw_line([(x, y - 44), (x, y)], WATER, 3)
            canvas.draw_line([(x + 9, y - 58), (x + 9, y - 30)], adjust_brightness(WATER, -1), 2)
        for outline_width, colour in ((1.2, adjust_brightness(WATER, -5)), (0, WATER)):
            canvas.draw_polygon(
                [
                    (x, y - 9 - 2 * outline_width),
                    (x + 3.6 + outline_width, y - 1.5),
                    (x - 3.6 - outline_width, y - 1.5),
                ],
                colour,
            )
            canvas.draw_circle(x, y, 4 + outline_width, colour)
        canvas.draw_circle(x - 1.2, y - 0.5, 1.2, WHITE)


_SURFACE_STYLES: dict[Surface, tuple[PatternFunction, Colour]] = {
    "slope": (_draw_hillside, palette.MOSS),
    "rope-and-wall": (_draw_masonry, palette.GRANITE),
    "ledges": (_draw_shelves, palette.CLAY),
    "tree": (_draw_foliage, palette.LEAF),
    "rope": (_draw_shaft, palette.CRAG),
    "rock": (_draw_boulders, palette.GRANITE),
    "rough": (_draw_masonry, palette.STONE),
    "cracked": (_draw_cracks, palette.SANDSTONE),
    "overhang": (_draw_roofs, palette.BASALT),
    "smooth": (_draw_polish, palette.SLATE),
    "ladder": (_draw_planks, palette.WOOD),
}


@cache
def render_backdrop() -> Image.Image:
    rng = Random(11)
    canvas = SupersampledCanvas(WIDTH, HEIGHT, SKY[-1])
    for band, colour in enumerate(build_gradient(SKY, 14)):
        canvas.draw_rectangle(0, band * 7, WIDTH, band * 7 + 7, colour)
    for _ in range(60):
        canvas.draw_circle(rng.randrange(70, WIDTH), rng.triangular(4, 170, 4), rng.uniform(0.6, 1.2), MUTED)
    arc = [step * pi / 12 for step in range(13)]
    rim = [(562 + 18 * sin(angle), 32 - 18 * cos(angle)) for angle in arc]
    canvas.draw_polygon(
        [*rim, *((562 + 8 * sin(angle), 32 + 18 * cos(angle)) for angle in arc)], adjust_brightness(HEMP, 2)
    )
    for colour, base, relief in zip(RIDGES, (292, 322, 350), (62, 42, 20), strict=True):
        _draw_ridge(canvas, colour, base, relief, rng)
    for x in range(0, WIDTH, 11):
        height = rng.randint(10, 20) + 9 * sin(x / 37)
        canvas.draw_polygon(
            [(x - 7, GROUND_Y), (x, GROUND_Y - height), (x + 7, GROUND_Y)], blend_colours(RIDGES[-1], NEAR_BLACK, 1 / 3)
        )
    canvas.draw_rectangle(0, GROUND_Y, WIDTH, HEIGHT, NEAR_BLACK)
    return canvas.downsample().convert("RGB")


def _draw_ridge(canvas: SupersampledCanvas, colour: Colour, base: int, relief: int, rng: Random) -> None:
    skyline: list[Point] = [
        (x + rng.randint(-14, 14), base - relief * (step % 2 * 0.6 + rng.random() * 0.4))
        for step, x in enumerate(range(-40, WIDTH + 80, 46))
    ]
    canvas.draw_polygon([*skyline, (WIDTH, GROUND_Y), (0, GROUND_Y)], colour)
    for peak, saddle in zip(skyline[1::2], skyline[2::2], strict=False):
        canvas.draw_polygon(
            [peak, saddle, (peak[0] + 8, base + 6), (peak[0] - 4, base - relief / 2)], adjust_brightness(colour, -1)
        )


@cache
def render_tower_edge(side: int) -> Image.Image:
    """Return the left (`side` -1) or right (`side` 1) edge of a tower, which widens downwards."""
    rng = Random(side + 6)
    canvas = SupersampledCanvas(48, GROUND_Y)
    levels = range(0, GROUND_Y + 26, 26)
    inner = [(rng.randint(0, TOWER_EDGE_OVERLAP - 1), y) for y in levels]
    outer = [(TOWER_EDGE_OVERLAP + 3 + y / 13 + rng.randint(0, 9) * bool(y), y) for y in levels]
    shade = 0 if side > 0 else -1  # the light comes from the right
    canvas.draw_polygon([*inner, *reversed(outer)], adjust_brightness(CRAG, shade - 1))
    for (above, below), (x, y) in zip(pairwise(outer), inner, strict=False):
        canvas.draw_polygon(
            [above, below, (x + 5, y + rng.randint(8, 30))], adjust_brightness(CRAG, shade + rng.randint(-1, 1))
        )
    canvas.draw_line(inner, adjust_brightness(CRAG, -4), 2)
    sprite = canvas.downsample()
    return sprite if side > 0 else sprite.transpose(Image.Transpose.FLIP_LEFT_RIGHT)


@cache
def render_bedrock() -> Image.Image:
    """Return the tile for rock that is not part of the route."""
    rng = Random(3)
    canvas = SupersampledCanvas(144, 144, adjust_brightness(CRAG, -2), tileable=True)
    for _ in range(9):
        x, y = rng.randrange(144), rng.randrange(144)
        facet = [(x, y), (x + 18, y + 12), (x + 12, y + rng.randint(40, 70)), (x - 9, y + 28)]
        canvas.draw_polygon(facet, adjust_brightness(CRAG, rng.choice((-1, -3))))
    return canvas.downsample().convert("RGB")


@cache
def render_stalactites() -> Image.Image:
    """Return the tile for the underside of a traverse."""
    return render_spikes().transpose(Image.Transpose.FLIP_TOP_BOTTOM).reduce((1, 2))


@cache
def render_spikes() -> Image.Image:
    """Return the tile for the bottom of a drop."""
    rng = Random(8)
    canvas = SupersampledCanvas(160, 30)
    for x in range(8, 160, 16):
        tip = (x + rng.randint(-3, 3), rng.randint(0, 19))
        canvas.draw_polygon([(x - 8, 30), tip, (x + 8, 30)], adjust_brightness(CRAG, -1))
        canvas.draw_polygon([(x + 2, 30), tip, (x + 8, 30)], blend_colours(CRAG, WHITE, 0.2))
    return canvas.downsample()
