"""The chart of `/route design`: the risk of a knockout by height and difficulty."""

from bisect import bisect_left
from functools import cache
from typing import Literal

from PIL import Image

from bot.formatting.design import format_target_risk, format_wall_difficulty, format_wall_name, label_candidates
from bot.formatting.text import format_count, format_feet, format_percent
from bot.rendering.alt_text import join_sentences
from bot.rendering.canvas import Canvas, SupersampledCanvas, calculate_row_width
from bot.rendering.geometry import Box, BoxAllocator
from bot.rendering.image import RenderedImage
from bot.rendering.layout import WIDTH
from bot.rendering.palette import GOLD, MUTED, NEAR_BLACK, PANEL, RED, WATER, WHITE, Colour, adjust_brightness
from bot.rendering.sprites import render_hazard_sign, render_lettered_disc
from bot.rendering.text import HEADING_FONT_SIZE, LARGE_FONT_SIZE, render_fitted_text, render_text
from rules.base import replace
from rules.odds.design_results import Design, RatedWall
from rules.state import Climb

Band = Literal["safer", "on target", "riskier", "too hard"]

_MARGIN = 14
_GRID_LEFT, _GRID_TOP = 112, 96
_ROW_HEIGHT = 62
_LINE_HEIGHT = 46
_MARKER_SIZE = 40
_MAX_NAME_WIDTH = 440
_TILE_SIZE = 16
_BAND_COLOURS: dict[Band, Colour] = {
    "safer": adjust_brightness(WATER, -5),
    "on target": GOLD,
    "riskier": adjust_brightness(RED, -3),
    "too hard": PANEL,
}


def render_design(climb: Climb, design: Design) -> RenderedImage:
    """Render the grid of `design`, which must have a column, with a lettered marker for each candidate."""
    grid = Box(_GRID_LEFT, _GRID_TOP, WIDTH - _MARGIN + 4, _GRID_TOP + _ROW_HEIGHT * len(design.heights))
    labels = [format_wall_difficulty(column[0].pitch) for column in design.columns]
    label_lines = [[label] if climb.ruleset.uses_dc else label.split() for label in labels]
    legend_y = grid.bottom + 28 * max(map(len, label_lines)) + 40
    canvas = Canvas(Image.new("RGB", (WIDTH, legend_y + 30 + _LINE_HEIGHT * len(design.candidates)), NEAR_BLACK))
    _draw_heading(canvas, climb, design)
    for height in design.heights:
        y = _calculate_y(grid, design.heights, height)
        canvas.draw_sprite(render_text(format_feet(height), LARGE_FONT_SIZE), grid.left - 10, y, align=1)
    column_width = grid.width // len(design.columns)
    for index, (column, lines) in enumerate(zip(design.columns, label_lines, strict=True)):
        left = grid.left + index * column_width
        for row in range(len(design.heights)):
            bottom = grid.bottom - row * _ROW_HEIGHT
            cell = Box(left, bottom - _ROW_HEIGHT + 4, left + column_width - 4, bottom)
            _draw_cell(canvas, cell, design, column[min(row, len(column) - 1)])
        for line_index, line in enumerate(lines):
            y = grid.bottom + 22 + 28 * line_index
            canvas.draw_sprite(render_text(line, LARGE_FONT_SIZE, bold=True), left + column_width / 2 - 2, y)
    _draw_legend(canvas, legend_y)
    _draw_candidates(canvas, grid, design, legend_y + _LINE_HEIGHT + 4)
    return RenderedImage.from_image(canvas.image, _format_alt_text(design))


def _draw_heading(canvas: Canvas, climb: Climb, design: Design) -> None:
    title = render_text("Chance that someone is knocked out", HEADING_FONT_SIZE, bold=True)
    party = format_count(len(climb.climbers), "climber")
    subtitle = f"Target {format_target_risk(design)}, {party}, {climb.ruleset.title}"
    canvas.draw_sprite(title, _MARGIN, 30, align=0)
    canvas.draw_sprite(render_fitted_text(subtitle, WIDTH - 2 * _MARGIN, LARGE_FONT_SIZE, MUTED), _MARGIN, 68, align=0)


def _draw_cell(canvas: Canvas, cell: Box, design: Design, wall: RatedWall) -> None:
    band = _get_band(design, wall)
    canvas.fill_tiled(cell, _render_band_pattern(band), cell[:2])
    if wall.is_climbable:
        label = render_text(format_percent(wall.risk), 27, NEAR_BLACK if band == "on target" else WHITE, bold=True)
        canvas.draw_sprite(label, cell.left + 6, cell.y, align=0)
    else:
        canvas.draw_sprite(render_text(band, LARGE_FONT_SIZE, MUTED), cell.left + 6, cell.y, align=0)


def _draw_legend(canvas: Canvas, y: int) -> None:
    bands: tuple[Band, ...] = ("safer", "on target", "riskier")
    x: float = _GRID_LEFT
    for band in bands:
        swatch = Box.from_centre(x + 16, y, (32, 24))
        canvas.fill_tiled(swatch, _render_band_pattern(band), swatch[:2])
        x = canvas.draw_row([render_text(band, LARGE_FONT_SIZE, MUTED)], swatch.right + 8, y, gap=30)


def _draw_candidates(canvas: Canvas, grid: Box, design: Design, list_y: int) -> None:
    """Mark the plain candidates of `design` on `grid`, and list all from `list_y` downwards."""
    difficulties = [replace(column[0].pitch, height=0) for column in design.columns]
    allocator = BoxAllocator(Box(grid.left, grid.top - _MARKER_SIZE // 2, WIDTH, grid.bottom + 8))
    for index, (letter, wall) in enumerate(label_candidates(design).items()):
        marker = render_lettered_disc(letter, _MARKER_SIZE, GOLD)
        if not wall.rockfall:  # the grid's figures are those of plain walls
            column_end = difficulties.index(replace(wall.pitch, height=0)) + 1
            x = grid.left + grid.width // len(difficulties) * column_end - _MARKER_SIZE / 2
            y = _calculate_y(grid, design.heights, wall.pitch.height)
            if box := allocator.allocate(marker.size, ((x, y + shift * _MARKER_SIZE) for shift in (0, -1, 1, -2, 2))):
                canvas.draw_sprite(marker, box.x, box.y)
        y = list_y + index * _LINE_HEIGHT
        name = render_fitted_text(format_wall_name(wall.pitch), _MAX_NAME_WIDTH, 27)
        canvas.draw_row([marker, name, *[render_hazard_sign(30)] * bool(wall.rockfall)], _MARGIN, y, gap=10)
        risk = [render_text(format_percent(wall.risk), 27, GOLD, bold=True)]
        canvas.draw_row(risk, WIDTH - _MARGIN - calculate_row_width(risk), y)


def _calculate_y(grid: Box, heights: tuple[int, ...], height: int) -> float:
    """Return the y of `height`, interpolated between the centres of the rows of `heights`."""
    row = min(bisect_left(heights, height), len(heights) - 1)
    low, low_offset = (heights[row - 1], row - 0.5) if row else (0, 0)
    offset = low_offset + (row + 0.5 - low_offset) * (height - low) / (heights[row] - low)
    return grid.bottom + 2 - _ROW_HEIGHT * offset


def _get_band(design: Design, wall: RatedWall) -> Band:
    if not wall.is_climbable:
        return "too hard"
    if wall.fits_risk(design.target_risk):
        return "on target"
    return "safer" if wall.risk < design.target_risk else "riskier"


@cache
def _render_band_pattern(band: Band) -> Image.Image:
    """Return the fill for `band`, which differs from the others in lightness or pattern as well as hue."""
    canvas = SupersampledCanvas(_TILE_SIZE, _TILE_SIZE, _BAND_COLOURS[band], tileable=True)
    if band == "riskier":
        canvas.draw_line([(0, _TILE_SIZE), (_TILE_SIZE, 0)], adjust_brightness(RED, -5), 4)
    return canvas.downsample().convert("RGB")


def _format_alt_text(design: Design) -> str:
    sentences = ["A chart of the chance that someone is knocked out, by height and difficulty"]
    sentences += [
        f"Wall {letter} is {format_wall_name(wall.pitch)}: {format_percent(wall.risk)}"
        for letter, wall in label_candidates(design).items()
    ]
    for column in design.columns:
        cells = (
            f"{format_percent(wall.risk) if wall.is_climbable else 'too hard'} at {format_feet(wall.pitch.height)}"
            for wall in column
        )
        sentences.append(f"For {format_wall_difficulty(column[0].pitch)}: {', '.join(cells)}")
    return join_sentences(sentences)
