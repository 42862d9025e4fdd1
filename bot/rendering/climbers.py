"""Placement and drawing of climber tokens, with their ropes, pitons and falls."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise, product
from math import dist, hypot
from typing import NamedTuple

from bot.formatting.text import format_feet
from bot.rendering import sprites
from bot.rendering.canvas import Canvas, render_label
from bot.rendering.geometry import Box, BoxAllocator, Point
from bot.rendering.initials import get_token_labels
from bot.rendering.layout import Layout
from bot.rendering.palette import GOLD, GREEN, NEAR_BLACK, ORANGE, RED, WHITE
from bot.rendering.sprites import BADGE_MARGIN, render_impact, render_token
from bot.rendering.status import get_displayed_status
from bot.rendering.text import SMALL_FONT_SIZE, render_text
from rules.events import Landed
from rules.state import Climb

_MIN_PITON_GAP = 7
_MIN_FULL_PITON_GAP = 15
_MAX_FALL_LABELS = 4
_LABEL_DISC_SIZE = 30


class TokenPlacement(NamedTuple):
    box: Box  # the token with its badge
    anchor: Point  # the centre before collision avoidance

    @property
    def centre(self) -> Point:
        return self.box.x, self.box.y + BADGE_MARGIN // 2


def place_tokens(
    layout: Layout, climb: Climb, falls: Sequence[Landed], allocator: BoxAllocator
) -> dict[str, TokenPlacement]:
    """Allocate a box from `allocator` for each climber's token, and return the placements by climber name."""
    size = layout.token_size
    fall_positions = {fall.climber_name: fall.position for fall in falls}
    placements = {}
    for index, climber in enumerate(climb.climbers):
        position = climber.position
        x, y = _calculate_token_centre(layout, climb, index, position)
        if climber.depth_below_foot:  # directly below the start of the fall
            x, _ = _calculate_token_centre(layout, climb, index, fall_positions.get(climber.name, position))
            y = layout.calculate_y(-climber.depth_below_foot) - size / 2
        offsets = _list_token_offsets(vertical=bool(climber.depth_below_foot or layout.find_tower(position)))
        centres = ((x + dx * size, y - BADGE_MARGIN / 2 + dy * (size + BADGE_MARGIN)) for dx, dy in offsets)
        box = allocator.allocate((size, size + BADGE_MARGIN), centres)
        assert box, f"No free box for token {index + 1} of {len(climb.climbers)}"
        placements[climber.name] = TokenPlacement(box, (x, y))
    return placements


def _calculate_token_centre(layout: Layout, climb: Climb, index: int, position: int) -> Point:
    """Return the token centre for climber `index` at `position`. On a wide tower, each climber has a column."""
    x, y = layout.calculate_point(position)
    party_size, size, tower = len(climb.climbers), layout.token_size, layout.find_tower(position)
    if tower and tower.width >= party_size * size and climb.route.standing_positions.get(position) != "perch":
        x += (index - (party_size - 1) / 2) * min(tower.width // party_size, 2 * size)
    if position in climb.route.standing_positions:
        return x, y - size / 2
    return x, min(y, tower.bottom - size / 2) if tower else y


@cache
def _list_token_offsets(*, vertical: bool) -> list[tuple[int, int]]:
    """Return offsets in token sizes, sorted by how much they misrepresent a climber's progress."""
    x_cost, up_cost, down_cost = (1.0, 2.2, 3.5) if vertical else (1.6, 1.0, 1.1)
    offsets = product(range(-8, 9), range(-6, 7))
    return sorted(
        offsets, key=lambda offset: hypot(offset[0] * x_cost, offset[1] * (down_cost if offset[1] > 0 else up_cost))
    )


def draw_ropes(
    canvas: Canvas, layout: Layout, climb: Climb, falls: Sequence[Landed], placements: Mapping[str, TokenPlacement]
) -> None:
    pitons = _select_visible_pitons(layout, climb.pitons)
    caught_from = {fall.climber_name: fall.position for fall in falls if fall.caught}
    for climber in climb.climbers:
        end = placements[climber.name].centre
        reached = caught_from.get(climber.name, climber.position)
        for belayer in climb.list_belayers(climber.name):
            low, high = sorted((belayer.position, reached))
            clipped = [point for position, point in pitons.items() if low <= position <= high]
            if belayer.position > reached:
                clipped.reverse()
            canvas.draw_outlined_line([placements[belayer.name].centre, *_simplify_polyline(clipped), end], ORANGE)
        for hauler in climb.list_haulers(climber.name):
            canvas.draw_outlined_line([placements[hauler.name].centre, end], WHITE)
    for rope in climb.ropes:
        for ahead, behind in pairwise(rope.members):
            canvas.draw_outlined_line(_calculate_rope_curve(placements[ahead].centre, placements[behind].centre), GREEN)
    is_crowded = any(dist(*pair) < _MIN_FULL_PITON_GAP for pair in pairwise(pitons.values()))
    for point in pitons.values():
        canvas.draw_sprite(sprites.render_narrow_piton() if is_crowded else sprites.render_piton(), *point)


def draw_falls(
    canvas: Canvas,
    layout: Layout,
    climb: Climb,
    falls: Sequence[Landed],
    placements: Mapping[str, TokenPlacement],
    allocator: BoxAllocator,
) -> None:
    """Draw each of `falls` as a dashed line from its start to its end, labelled with its climber and length."""
    size = layout.token_size
    drawn_falls = []
    for fall in (fall for fall in falls if fall.climber_name in placements):
        start = _calculate_token_centre(layout, climb, climb.get_token_number(fall.climber_name) - 1, fall.position)
        is_at_landing = climb.get_height(climb.get_climber(fall.climber_name)) == fall.height
        end = (
            placements[fall.climber_name].centre
            if is_at_landing
            else (start[0], layout.calculate_y(fall.height) - size / 2)
        )
        _draw_fall_line(canvas, start, end, fall.caught)
        canvas.draw_sprite(render_impact(size if is_at_landing else 8, caught=fall.caught), *end)
        drawn_falls.append((fall, start, end))
    placed = []
    for fall, start, end in drawn_falls[:_MAX_FALL_LABELS]:
        label_text = f"caught {format_feet(fall.feet)}" if fall.caught else f"fell {format_feet(fall.feet)}"
        name, colour = fall.climber_name, GOLD if fall.caught else RED
        disc = sprites.render_disc(climb.get_token_number(name), get_token_labels(climb)[name], _LABEL_DISC_SIZE)
        label = render_label([[disc, render_text(label_text, SMALL_FONT_SIZE, NEAR_BLACK, bold=True)]], colour)
        x, y, x_offset = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2, label.width / 2 + 12
        side_centres = [(x + side * (x_offset + extra), y) for extra in (0, size / 2) for side in (1, -1)]
        if box := allocator.allocate(
            label.size, [(start[0], start[1] - 28), *side_centres, (start[0], start[1] - size - 12)]
        ):
            fall_point = (x, y) if (box.y > start[1] - 20) else start
            canvas.draw_outlined_line([fall_point, (box.x, box.y)], colour, 2)
            placed.append((label, box))
    for label, box in placed:  # last, so that no leader line crosses a label
        canvas.draw_sprite(label, box.x, box.y)


def draw_tokens(canvas: Canvas, layout: Layout, climb: Climb, placements: Mapping[str, TokenPlacement]) -> None:
    for placement in placements.values():
        if dist(placement.centre, placement.anchor) > layout.token_size / 2:  # displaced, so draw a leader line
            canvas.draw_line([placement.centre, placement.anchor], WHITE, 2)
            canvas.draw_sprite(sprites.render_pin(), *placement.anchor)
    labels = get_token_labels(climb)
    for number, climber in enumerate(climb.climbers, 1):
        box = placements[climber.name].box
        token = render_token(number, labels[climber.name], layout.token_size, get_displayed_status(climb, climber))
        canvas.draw_sprite(token, box.x, box.y)


def _select_visible_pitons(layout: Layout, positions: Sequence[int]) -> dict[int, Point]:
    """Return the pixel coordinates of those `positions` at which pitons do not overlap."""
    visible: dict[int, Point] = {}
    last: Point = (-_MIN_PITON_GAP, 0)
    for position in positions[:: len(positions) // 60 + 1]:
        if dist(point := layout.calculate_point(position), last) >= _MIN_PITON_GAP:
            visible[position] = last = point
    return visible


def _simplify_polyline(points: Sequence[Point]) -> list[Point]:
    """Return `points` without the interior points of vertical segments."""
    return [
        point
        for index, point in enumerate(points)
        if not (0 < index < len(points) - 1 and points[index - 1][0] == point[0] == points[index + 1][0])
    ]


def _calculate_rope_curve(start: Point, end: Point) -> list[Point]:
    """Return a parabola from `start` to `end` that sags enough to be visible below adjacent tokens."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    sag = min(abs(dx), 26)
    return [(start[0] + dx * t, start[1] + dy * t + 4 * sag * t * (1 - t)) for t in (n / 8 for n in range(9))]


def _draw_fall_line(canvas: Canvas, start: Point, end: Point, caught: bool) -> None:
    """Draw dashes of increasing length from `start` to `end`."""
    colour = GOLD if caught else RED
    dash_count = min(max(round(dist(start, end) / 26), 1), 6)

    def interpolate_point(time: float) -> Point:
        return start[0] + (end[0] - start[0]) * time, start[1] + (end[1] - start[1]) * time**1.4

    for index in range(dash_count):
        canvas.draw_outlined_line(
            [interpolate_point(index / dash_count), interpolate_point((index + 0.75) / dash_count)], colour, 5
        )
    canvas.draw_sprite(sprites.render_fall_origin(colour), *start)
