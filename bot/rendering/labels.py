"""Text on the wall image: the height scale, pitch labels and the badge legend."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple, get_args

from PIL import Image

from bot.formatting.text import format_feet
from bot.rendering import sprites
from bot.rendering.canvas import Canvas, calculate_row_width, render_label
from bot.rendering.geometry import Box, BoxAllocator, Point
from bot.rendering.layout import GROUND_Y, HEIGHT, SCALE_WIDTH, WIDTH, Layout
from bot.rendering.palette import GOLD, HEMP, MUTED, NEAR_BLACK, ORANGE, WATER, WHITE
from bot.rendering.sprites import render_badge
from bot.rendering.status import get_displayed_status
from bot.rendering.text import LARGE_FONT_SIZE, SMALL_FONT_SIZE, render_fitted_text, render_text
from rules.route import Pitch, Wetness
from rules.state import Climb, Status

_TICK_STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000)
_MAX_PITCH_LABELS = 10
_MAX_HAZARD_ROWS = 2
_MAX_HAZARD_WIDTH = 160
_CROWDED_LEGEND_FONT_SIZE = 18


class PitchLabel(NamedTuple):
    name: str
    dc: int | None = None
    condition: Wetness = "dry"
    roped: bool = False
    hazard_names: tuple[str, ...] = ()

    @classmethod
    def from_pitch(cls, climb: Climb, pitch: Pitch) -> "PitchLabel":
        if pitch.hidden:
            return cls("Unknown")
        dc = climb.ruleset.get_dc(pitch.to_rope_surface() if pitch.roped else pitch)
        name = pitch.surface.replace("-and-", " & ").capitalize()
        return cls(name, dc, pitch.condition, pitch.roped, tuple(hazard.name for hazard in pitch.hazards))


def calculate_ticks(layout: Layout) -> dict[int, int]:
    """Map round heights, and the top of `layout`'s route, to y coordinates far enough apart to label."""
    top = layout.route.top
    step = next(step for step in _TICK_STEPS if top <= step * 7)
    top_y = layout.calculate_y(top)
    ticks: dict[int, int] = {}
    previous_y = HEIGHT
    for height in range(0, top, step):
        if top_y + 26 <= (y := layout.calculate_y(height)) <= previous_y - 26:
            ticks[height] = previous_y = y
    return ticks | {top: top_y}


def draw_scale(canvas: Canvas, layout: Layout) -> None:
    route = layout.route
    ticks = calculate_ticks(layout) | ({-route.drop: GROUND_Y} if route.drop else {})
    canvas.fill(Box(0, 0, SCALE_WIDTH, HEIGHT), NEAR_BLACK)
    canvas.draw_sprite(render_text("feet", SMALL_FONT_SIZE, MUTED), SCALE_WIDTH - 10, 20, align=1)
    canvas.fill(Box(SCALE_WIDTH - 2, ticks[route.top], SCALE_WIDTH, ticks[0]), MUTED)
    for y in range(ticks[0] + 4, GROUND_Y - 2, 8) if route.drop else ():  # dashed, since a drop is not to scale
        canvas.fill(Box(SCALE_WIDTH - 2, y, SCALE_WIDTH, y + 3), MUTED)
    for height, y in ticks.items():
        canvas.fill(Box(SCALE_WIDTH - 8, y - 1, SCALE_WIDTH, y + 1), MUTED)
        label = render_text(str(height))
        canvas.draw_sprite(label, max(SCALE_WIDTH - 10, label.width), y, align=1)


def draw_pitch_labels(canvas: Canvas, layout: Layout, climb: Climb, allocator: BoxAllocator) -> None:
    """Label each run of identical pitches of `climb`. Occupied runs have priority, then the longest."""
    pitches = climb.route.pitches
    occupied = {climb.locate_pitch(climber).number - 1 for climber in climb.climbers}
    groups = groupby(
        range(len(pitches)), lambda index: (PitchLabel.from_pitch(climb, pitches[index]), pitches[index].traverse)
    )
    runs = [(label, traverse, list(indexes)) for (label, traverse), indexes in groups]
    runs.sort(key=lambda run: (occupied.isdisjoint(run[2]), -sum(pitches[index].height for index in run[2])))
    placed = []
    for label, traverse, indexes in runs[:_MAX_PITCH_LABELS]:
        first, last = layout.faces[indexes[0]], layout.faces[indexes[-1]]
        face = Box(first.left, min(first.top, last.top), last.right, max(first.bottom, last.bottom))
        sprite = _render_pitch_label(label, expanded=len(runs) <= 5)
        if box := allocator.allocate(
            (sprite.width + 2, sprite.height + 2), _list_label_centres(face, sprite.size, traverse)
        ):
            anchor = _clamp_point(face, (box.x, box.y), inset=8 if traverse else 16)
            nearest = _clamp_point(box, anchor, inset=6)
            canvas.draw_line([anchor, nearest], WHITE, 2)
            canvas.draw_sprite(sprites.render_pin(), *anchor)
            placed.append((sprite, box))
    for sprite, box in placed:  # last, so that no leader line crosses a label
        canvas.draw_sprite(sprite, box.x, box.y)
    if drop := climb.route.drop:
        sprite = render_label([[render_text(f"{format_feet(drop)} drop", SMALL_FONT_SIZE, MUTED)]])
        y = max((layout.calculate_y(0) + GROUND_Y) / 2 - 8, GROUND_Y - 50)
        if box := allocator.allocate(sprite.size, [(x, y) for x in (WIDTH / 2, WIDTH - 80, layout.left)]):
            canvas.draw_sprite(sprite, box.x, box.y)


def draw_legend(canvas: Canvas, climb: Climb) -> None:
    """Draw a legend of the status badges of `climb`'s climbers."""
    statuses = {get_displayed_status(climb, climber) for climber in climb.climbers} - {"climbing"}
    font_size = SMALL_FONT_SIZE if len(statuses) <= 5 else _CROWDED_LEGEND_FONT_SIZE
    entries = [
        (render_badge(status), render_text(status, font_size, MUTED))
        for status in get_args(Status)
        if status in statuses
    ]
    x: float = (WIDTH + 16 - sum(calculate_row_width(entry) + 20 for entry in entries)) / 2
    for entry in entries:
        x = canvas.draw_row(entry, x, GROUND_Y + 20) + 16


def _list_label_centres(face: Box, size: tuple[int, int], traverse: bool) -> list[Point]:
    """Return centres for a label of `size`, best first: above or below a `traverse`, otherwise beside `face`."""
    width, height = size
    if traverse:
        ys = (face.top - 14 - height / 2, face.bottom + 20 + height / 2, face.top - 14 - height * 1.5)
        return [(face.x + shift * face.width, y) for y in ys if y < GROUND_Y for shift in (0, -0.3, 0.3)]
    xs = [face.right + 22 + width / 2] + [face.left - 22 - width / 2] * (face.left - width > SCALE_WIDTH + 22)
    return [(x, face.y + shift) for x in xs for shift in (0, -14, 14, -28, 28, -44, 44)]


def _clamp_point(box: Box, point: Point, inset: int) -> Point:
    """Return the point nearest to `point` that is at least `inset` pixels inside `box`."""
    max_dx, max_dy = max(box.width / 2 - inset, 0), max(box.height / 2 - inset, 0)
    return min(max(point[0], box.x - max_dx), box.x + max_dx), min(max(point[1], box.y - max_dy), box.y + max_dy)


@lru_cache(maxsize=128)
def _render_pitch_label(label: PitchLabel, *, expanded: bool) -> Image.Image:
    """Render `label` on several lines if `expanded`, otherwise on one, with a droplet per level of wetness."""
    dc = [] if label.dc is None else [render_text(f"DC {label.dc}", SMALL_FONT_SIZE, GOLD, bold=True)]
    wetness = get_args(Wetness).index(label.condition)
    sign = sprites.render_hazard_sign(24)
    if not expanded:
        icons = [sprites.render_droplet()] * wetness + [sign] * bool(label.hazard_names)
        return render_label([[render_text(label.name), *icons, *dc]])
    hazard_names = label.hazard_names
    if len(hazard_names) > _MAX_HAZARD_ROWS:
        hazard_names = (f"{len(hazard_names)} hazards",)
    rows = [
        [render_text(label.name, LARGE_FONT_SIZE, bold=True)],
        dc + ([render_text(label.condition, SMALL_FONT_SIZE, WATER)] if wetness else []),
        [render_text("fixed rope", SMALL_FONT_SIZE, HEMP)] if label.roped else [],
        *([sign, render_fitted_text(name, _MAX_HAZARD_WIDTH, SMALL_FONT_SIZE, ORANGE)] for name in hazard_names),
    ]
    return render_label([row for row in rows if row])
