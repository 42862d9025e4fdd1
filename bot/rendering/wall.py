"""The wall image on the climb card."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import get_args

from PIL import Image

from bot.formatting.routes import get_displayed_pitch
from bot.rendering import sprites
from bot.rendering.alt_text import format_wall_alt_text
from bot.rendering.canvas import Canvas, PalettedCanvas
from bot.rendering.climbers import draw_falls, draw_ropes, draw_tokens, place_tokens
from bot.rendering.geometry import Box, BoxAllocator
from bot.rendering.image import RenderedImage
from bot.rendering.labels import draw_legend, draw_pitch_labels, draw_scale
from bot.rendering.layout import GROUND_Y, WIDTH, Layout
from bot.rendering.palette import quantize_image
from bot.rendering.risk_overlay import draw_risk
from bot.rendering.terrain import render_terrain
from rules.base import replace
from rules.events import Landed
from rules.route import Pitch, Route, Surface, Wetness
from rules.state import Climb

MAX_CACHED_BACKGROUNDS = 128  # 250 KiB each


def render_wall(climb: Climb, falls: Sequence[Landed] = (), risk: Sequence[float] = ()) -> RenderedImage:
    """Render `climb` with this round's `falls` and `risk`, the fall probability at each position."""
    climb = prepare_climb(climb)
    image, alt = render_wall_image(climb, falls, risk), format_wall_alt_text(climb, falls, risk)
    return RenderedImage.from_image(image, alt, compress_level=1)  # unlike a chart, this runs for every action


@cache
def warm_caches() -> None:
    """Fill the backdrop, font and texture caches, so that the first request does not pay for them."""
    pitches = (Pitch(30, surface, wetness) for surface in get_args(Surface) for wetness in get_args(Wetness))
    for pitch in pitches:
        render_wall(Climb(Route((pitch,))))
        _render_background.cache_clear()  # no climb uses this route


def prepare_climb(climb: Climb) -> Climb:
    """Return `climb` for display: hidden pitches are redacted, and each pitch is `roped` where a rope counts."""
    climb = climb.redact_hidden()
    pitches = tuple(get_displayed_pitch(climb, number) for number in range(1, len(climb.route.pitches) + 1))
    return replace(climb, route=replace(climb.route, pitches=pitches))


def render_wall_image(climb: Climb, falls: Sequence[Landed], risk: Sequence[float]) -> Image.Image:
    layout, background = _render_background(climb.route, len(climb.climbers), with_risk=bool(risk))
    allocator = BoxAllocator(Box(layout.left + 2, 2, WIDTH - 2, GROUND_Y))
    canvas = PalettedCanvas(background.copy())
    if risk:
        draw_risk(canvas, layout, risk, allocator)
    placements = place_tokens(layout, climb, falls, allocator)
    _draw_finish_flag(canvas, layout, allocator)
    draw_ropes(canvas, layout, climb, falls, placements)
    draw_falls(canvas, layout, climb, falls, placements, allocator)
    draw_pitch_labels(canvas, layout, climb, allocator)
    draw_tokens(canvas, layout, climb, placements)
    draw_legend(canvas, climb)
    return canvas.image


@lru_cache(maxsize=MAX_CACHED_BACKGROUNDS)
def _render_background(route: Route, party_size: int, *, with_risk: bool) -> tuple[Layout, Image.Image]:
    """Return the layout of `route`, and its quantized terrain and scale. Callers must not modify either."""
    layout = Layout(route, party_size, with_risk=with_risk)
    canvas = render_terrain(layout)
    draw_scale(canvas, layout)
    return layout, quantize_image(canvas.image)


def _draw_finish_flag(canvas: Canvas, layout: Layout, allocator: BoxAllocator) -> None:
    """Draw a flag at the end of the route, and reserve its box in `allocator`."""
    _, y = layout.calculate_point(layout.route.length)
    box = Box.from_centre(layout.towers[-1].right + 4, y - sprites.render_flag().height / 2, sprites.render_flag().size)
    canvas.draw_sprite(sprites.render_flag(), box.x, box.y)
    allocator.reserve(box)
