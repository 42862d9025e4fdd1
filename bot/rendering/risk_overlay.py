"""Fall probability along the route, as bars aligned with the wall."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from bot.formatting.text import format_percent
from bot.rendering.canvas import Canvas
from bot.rendering.geometry import Box, BoxAllocator
from bot.rendering.labels import calculate_ticks
from bot.rendering.layout import GROUND_Y, SCALE_WIDTH, WIDTH, Layout
from bot.rendering.palette import GOLD, MUTED, NEAR_BLACK, ORANGE, PANEL, RED, adjust_brightness
from bot.rendering.text import SMALL_FONT_SIZE, render_text

_STRIP_HEIGHT = 64
_CELL_WIDTH = 82
# Bar length is relative to the largest bin, but colour is absolute, so that a low risk is never red.
_COLOUR_THRESHOLDS = (0.01, 0.05)


def draw_risk(canvas: Canvas, layout: Layout, risk: Sequence[float], allocator: BoxAllocator) -> None:
    """Draw `risk` as a bar per height band, or per horizontal section if `layout` is horizontal."""
    if layout.is_horizontal:
        allocator.reserve(panel := Box(SCALE_WIDTH, 0, WIDTH, _STRIP_HEIGHT))
        canvas.fill(panel, NEAR_BLACK)
        canvas.draw_sprite(render_text("Chance to fall from here", SMALL_FONT_SIZE, MUTED), panel.x, 16)
        cells = _bin_by_x(layout, risk)
    else:
        canvas.fill(panel := Box(SCALE_WIDTH, 0, layout.left, GROUND_Y + 3), NEAR_BLACK)
        canvas.draw_sprite(render_text("Chance to", SMALL_FONT_SIZE, MUTED), panel.x, 18)
        canvas.draw_sprite(render_text("fall here", SMALL_FONT_SIZE, MUTED), panel.x, 42)
        cells = _bin_by_height(layout, risk)
    max_probability = max(cells.values())
    for (left, top, right, bottom), probability in cells.items():
        cell = Box(left + 2, top + 1, right - 2, bottom - 1)
        canvas.fill(cell, PANEL)
        if probability:
            fraction = probability / max_probability
            colour = (GOLD, ORANGE, RED)[bisect_left(_COLOUR_THRESHOLDS, probability)]
            bar = cell._replace(right=cell.left + max(round(cell.width * fraction), 3))
            canvas.fill(bar, adjust_brightness(colour, -3))
            canvas.fill(bar._replace(top=bar.bottom - 4), colour)
            canvas.draw_sprite(render_text(format_percent(probability), bold=True), cell.x, cell.y - 2)


def sum_probabilities(probabilities: Sequence[float]) -> float:
    """Return the sum of `probabilities`, which is 1 only if one of them is 1."""
    return 1 if 1 in probabilities else min(sum(probabilities), 0.9999)


def _bin_by_height(layout: Layout, risk: Sequence[float]) -> dict[Box, float]:
    route, ticks = layout.route, calculate_ticks(layout)
    heights = list(ticks)[1:-1]
    # A band includes its lower tick and excludes its upper tick, in either route direction.
    if route.is_ascent:
        totals = _sum_bins(risk, [bisect_left(range(len(risk)), height, key=route.get_height) for height in heights])
    else:
        reversed_positions = range(len(risk))[::-1]
        totals = _sum_bins(
            risk[::-1], [bisect_left(reversed_positions, height, key=route.get_height) for height in heights]
        )
    bands = (Box(SCALE_WIDTH + 2, top, layout.left - 2, bottom) for bottom, top in pairwise(ticks.values()))
    return dict(zip(bands, totals, strict=True))


def _bin_by_x(layout: Layout, risk: Sequence[float]) -> dict[Box, float]:
    left, right = layout.towers[0].left, layout.towers[-1].right
    cell_count = (right - left) // _CELL_WIDTH
    edges = [left + (right - left) * index // cell_count for index in range(cell_count + 1)]
    split_indexes = [
        bisect_left(range(len(risk)), float(x), key=lambda position: layout.calculate_point(position)[0])
        for x in edges[1:-1]
    ]
    cells = (Box(start, 30, end, _STRIP_HEIGHT - 3) for start, end in pairwise(edges))
    return dict(zip(cells, _sum_bins(risk, split_indexes), strict=True))


def _sum_bins(risk: Sequence[float], split_indexes: Sequence[int]) -> list[float]:
    return [sum_probabilities(risk[start:end]) for start, end in pairwise((0, *split_indexes, len(risk)))]
