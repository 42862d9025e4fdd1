"""Cached sprites for gear, markers, climber tokens and status badges. Rope, ladder and trunk tile vertically."""

from functools import cache, lru_cache
from math import cos, pi, sin

from PIL import Image

from bot.rendering.canvas import SupersampledCanvas
from bot.rendering.palette import (
    CLIMBER_COLOURS,
    DARK_GREY,
    GOLD,
    GREEN,
    HEMP,
    MUTED,
    NEAR_BLACK,
    ORANGE,
    RED,
    WATER,
    WHITE,
    WOOD,
    Colour,
    adjust_brightness,
)
from bot.rendering.text import render_text
from rules.state import Status

_TILE_LENGTH = 144
BADGE_MARGIN = 12  # pixels above the disc
_BADGE_COLOURS: dict[Status, Colour] = {
    "done": GREEN,
    "belaying": WATER,
    "fallen": ORANGE,
    "stuck": GOLD,
    "down": RED,
    "dead": NEAR_BLACK,
}


@cache
def render_rope() -> Image.Image:
    canvas = SupersampledCanvas(14, _TILE_LENGTH)
    canvas.draw_rectangle(3, 0, 11, _TILE_LENGTH, NEAR_BLACK)
    canvas.draw_rectangle(4, 0, 10, _TILE_LENGTH, HEMP)
    for y in range(0, _TILE_LENGTH, 6):
        canvas.draw_line([(4.5, y + 4), (9.5, y + 1)], adjust_brightness(HEMP, -3), 1)
    for y in range(18, _TILE_LENGTH, 48):
        canvas.draw_rectangle(0, y, 14, y + 11, NEAR_BLACK, 5)
        canvas.draw_rectangle(1.3, y + 1.3, 12.7, y + 9.7, HEMP, 4)
        canvas.draw_line([(3, y + 7), (11, y + 4)], adjust_brightness(HEMP, -3), 1)
    return canvas.downsample()


@cache
def render_ladder() -> Image.Image:
    canvas = SupersampledCanvas(46, _TILE_LENGTH)
    for y in range(6, _TILE_LENGTH, 18):
        canvas.draw_rectangle(4, y - 1, 42, y + 7, NEAR_BLACK)
        canvas.draw_rectangle(4, y, 42, y + 4, adjust_brightness(HEMP, -1))
    for x in (0, 38):
        canvas.draw_rectangle(x, 0, x + 8, _TILE_LENGTH, NEAR_BLACK)
        canvas.draw_rectangle(x + 1, 0, x + 7, _TILE_LENGTH, HEMP)
    return canvas.downsample()


@cache
def render_trunk() -> Image.Image:
    canvas = SupersampledCanvas(100, _TILE_LENGTH)
    for y, side in ((58, 1), (128, -1)):
        canvas.draw_polygon(
            [(50, y), (50 + 30 * side, y - 20), (50 + 48 * side, y - 48), (50, y - 16)], adjust_brightness(WOOD, -1)
        )
    canvas.draw_rectangle(32, 0, 68, _TILE_LENGTH, adjust_brightness(WOOD, -1))
    canvas.draw_rectangle(32, 0, 42, _TILE_LENGTH, WOOD)
    canvas.draw_rectangle(61, 0, 68, _TILE_LENGTH, adjust_brightness(WOOD, -3))
    for x, y in ((40, 6), (52, 30), (45, 70), (57, 92), (38, 104)):
        canvas.draw_line([(x, y), (x + 1, y + 32)], adjust_brightness(WOOD, -4), 1.6)
    return canvas.downsample()


@cache
def render_piton() -> Image.Image:
    """Return a piton with its eye at the centre, where the rope is drawn."""
    canvas = SupersampledCanvas(36, 18)
    canvas.draw_polygon([(0, 9), (15, 3.5), (15, 14.5)], NEAR_BLACK)
    canvas.draw_circle(18, 9, 8, NEAR_BLACK)
    canvas.draw_polygon([(4, 9), (15, 5.7), (15, 12.3)], MUTED)
    canvas.draw_circle(18, 9, 6.3, WHITE)
    canvas.draw_circle(18, 9, 3.3, NEAR_BLACK)
    return canvas.downsample()


@cache
def render_narrow_piton() -> Image.Image:
    """Return a piton that is thin enough for a crowded wall."""
    canvas = SupersampledCanvas(30, 10)
    canvas.draw_polygon([(0, 5), (15, 0.5), (15, 9.5)], NEAR_BLACK)
    canvas.draw_circle(15, 5, 5, NEAR_BLACK)
    canvas.draw_polygon([(3, 5), (15, 2.3), (15, 7.7)], WHITE)
    canvas.draw_circle(15, 5, 3.5, WHITE)
    return canvas.downsample()


@cache
def render_hazard_sign(size: int) -> Image.Image:
    """Return a warning triangle that is `size` pixels wide."""
    canvas, unit = SupersampledCanvas(size, size), size / 24
    corners = [(12 * unit, 3.5 * unit), (21.5 * unit, 20.5 * unit), (2.5 * unit, 20.5 * unit)]
    for width, colour in ((5, NEAR_BLACK), (2, ORANGE)):
        canvas.draw_line([*corners, corners[0]], colour, width * unit)
    canvas.draw_polygon(corners, ORANGE)
    canvas.draw_line([(12 * unit, 9 * unit), (12 * unit, 14 * unit)], NEAR_BLACK, 2.8 * unit)
    canvas.draw_circle(12 * unit, 18.2 * unit, 1.6 * unit, NEAR_BLACK)
    return canvas.downsample()


@cache
def render_flag() -> Image.Image:
    """Return a flag with its pole at the centre."""
    canvas = SupersampledCanvas(56, 44)
    canvas.draw_polygon([(28, 4), (55, 12), (28, 23)], RED)
    canvas.draw_polygon([(28, 15), (55, 12), (28, 23)], adjust_brightness(RED, -1))
    canvas.draw_line([(28, 3), (28, 44)], WHITE, 2.4)
    canvas.draw_circle(28, 3, 2.7, GOLD)
    return canvas.downsample()


@cache
def render_droplet() -> Image.Image:
    canvas = SupersampledCanvas(11, 18)
    canvas.draw_polygon([(5.5, 1), (10, 9.5), (1, 9.5)], WATER)
    canvas.draw_circle(5.5, 11.5, 5, WATER)
    return canvas.downsample()


@cache
def render_pin() -> Image.Image:
    """Return the endpoint marker of a leader line."""
    canvas = SupersampledCanvas(10, 10)
    canvas.draw_circle(5, 5, 5, NEAR_BLACK)
    canvas.draw_circle(5, 5, 3.5, WHITE)
    return canvas.downsample()


@cache
def render_fall_origin(colour: Colour) -> Image.Image:
    """Return the marker for the start of a fall, in `colour`."""
    canvas = SupersampledCanvas(22, 22)
    for radius, layer in ((11, NEAR_BLACK), (9.5, colour), (5.5, NEAR_BLACK)):
        canvas.draw_circle(11, 11, radius, layer)
    return canvas.downsample()


def render_disc(number: int, label: str, size: int, *, conscious: bool = True) -> Image.Image:
    """Return `label` on a disc in the colour of climber `number`."""
    return render_lettered_disc(label, size, CLIMBER_COLOURS[number - 1], conscious=conscious)


@lru_cache(maxsize=512)
def render_lettered_disc(label: str, size: int, colour: Colour, *, conscious: bool = True) -> Image.Image:
    centre = size / 2
    canvas = SupersampledCanvas(size, size)
    canvas.draw_circle(centre, centre, centre, NEAR_BLACK)
    canvas.draw_circle(centre, centre, centre - 2, adjust_brightness(colour, -1))
    canvas.draw_circle(centre, centre - conscious, centre - 4 + conscious, colour if conscious else DARK_GREY)
    sprite = canvas.downsample()
    for font_size in range(round(size * 0.66), 0, -1):
        text = render_text(label, font_size, NEAR_BLACK if conscious else WHITE, bold=True)
        if text.width <= size * 0.8:
            break
    sprite.alpha_composite(text, (round((size - text.width) / 2), (size - text.height) // 2))
    return sprite


@lru_cache(maxsize=512)
def render_token(number: int, label: str, size: int, status: Status) -> Image.Image:
    sprite = Image.new("RGBA", (size, size + BADGE_MARGIN))
    sprite.paste(render_disc(number, label, size, conscious=status not in ("down", "dead")), (0, BADGE_MARGIN))
    if status != "climbing":
        sprite.alpha_composite(render_badge(status), (size - render_badge(status).width, 0))
    return sprite


@cache
def render_badge(status: Status) -> Image.Image:
    canvas = SupersampledCanvas(22, 22)
    canvas.draw_circle(11, 11, 11, NEAR_BLACK)
    canvas.draw_circle(11, 11, 9.7, _BADGE_COLOURS[status])
    match status:
        case "done":  # a tick
            canvas.draw_line([(6, 11.5), (9.5, 15), (16, 7.5)], NEAR_BLACK, 2.8)
        case "belaying":  # an anchor
            canvas.draw_line([(11, 4.5), (11, 17)], NEAR_BLACK, 2.4)
            canvas.draw_line([(8, 7.7), (14, 7.7)], NEAR_BLACK, 2)
            canvas.draw_line([(5, 12), (7, 15.5), (11, 17), (15, 15.5), (17, 12)], NEAR_BLACK, 2.4)
        case "fallen":  # an arrow down
            canvas.draw_line([(11, 5.5), (11, 12)], NEAR_BLACK, 3)
            canvas.draw_polygon([(5, 10.5), (17, 10.5), (11, 18)], NEAR_BLACK)
        case "stuck":  # no entry
            canvas.draw_rectangle(4.5, 9, 17.5, 13, NEAR_BLACK, 1)
        case "down":  # a cross
            canvas.draw_line([(7, 7), (15, 15)], WHITE, 3)
            canvas.draw_line([(15, 7), (7, 15)], WHITE, 3)
        case "dead":  # a skull
            canvas.draw_circle(11, 9.7, 7.3, WHITE)
            canvas.draw_rectangle(7, 13, 15, 19.5, WHITE, 1.5)
            canvas.draw_polygon([(11, 12.7), (12.3, 15.3), (9.7, 15.3)], NEAR_BLACK)
            for x in (8, 14):
                canvas.draw_circle(x, 10.3, 2.2, NEAR_BLACK)
    return canvas.downsample()


@cache
def render_impact(size: int, *, caught: bool) -> Image.Image:
    """Return the background of a token of `size` after a fall: a ring if `caught`, otherwise a starburst."""
    centre = size / 2 + 13
    canvas = SupersampledCanvas(size + 26, size + 26)
    if caught:
        for inset, colour in ((6, NEAR_BLACK), (7.5, GOLD), (11, NEAR_BLACK)):
            canvas.draw_circle(centre, centre, centre - inset, colour)
    else:
        for inset, colour in ((0, NEAR_BLACK), (2.5, RED), (8, GOLD)):
            vertices = [(centre - inset - 10 * (step % 2), step * pi / 11) for step in range(22)]
            canvas.draw_polygon(
                [(centre + radius * sin(angle), centre - radius * cos(angle)) for radius, angle in vertices], colour
            )
    return canvas.downsample()
