"""The odds chart and the ruleset comparison chart."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import ceil

from PIL import Image

from bot.formatting.text import format_percent
from bot.rendering.alt_text import format_odds_alt_text, format_plan_comparison_alt_text
from bot.rendering.canvas import Canvas, SupersampledCanvas, calculate_row_width
from bot.rendering.geometry import Box
from bot.rendering.image import RenderedImage
from bot.rendering.initials import get_token_labels
from bot.rendering.layout import HEIGHT, WIDTH
from bot.rendering.odds_summary import calculate_mean_risk, find_fixed_status, get_headline_outcome
from bot.rendering.palette import (
    DARK_GREY,
    GOLD,
    GREEN,
    MUTED,
    NEAR_BLACK,
    ORANGE,
    PANEL,
    RED,
    WATER,
    WHITE,
    Colour,
    adjust_brightness,
)
from bot.rendering.risk_overlay import sum_probabilities
from bot.rendering.sprites import render_badge, render_disc
from bot.rendering.text import LARGE_FONT_SIZE, SMALL_FONT_SIZE, render_fitted_text, render_text
from bot.rendering.wall import prepare_climb, render_wall_image
from rules.odds.results import BestPlan, Odds
from rules.rulesets import get_ruleset
from rules.state import Climb, Status

_MARGIN = 6
_TITLE_WIDTH = 222
_ROW_HEIGHT = 54
_TAIL_WIDTH = 74
_BAR_HEIGHT = 14


def render_odds(climb: Climb, party_odds: Sequence[Odds]) -> RenderedImage:
    """Render `climb`'s wall with the mean fall risk, above a damage histogram for each of `party_odds`."""
    climb = prepare_climb(climb)
    risk = calculate_mean_risk(climb, party_odds)
    column_count = 1 if len(party_odds) <= 3 else 2
    width, height = (WIDTH - _MARGIN) // column_count, 120 if len(party_odds) in (2, 3) else 150
    top = HEIGHT + 36
    canvas = Canvas(Image.new("RGB", (WIDTH, top + height * ceil(len(party_odds) / column_count)), NEAR_BLACK))
    canvas.image.paste(render_wall_image(climb, (), risk))
    canvas.draw_sprite(render_text("Damage, if hurt", LARGE_FONT_SIZE, bold=True), 14, HEIGHT + 16, align=0)
    if column_count > 1:  # narrow cells omit the labels
        legend = [render_badge("down"), render_text("down  "), render_badge("dead"), render_text("dead")]
        canvas.draw_row(legend, WIDTH - 14 - calculate_row_width(legend), HEIGHT + 16)
    for index, odds in enumerate(party_odds):
        row, column = divmod(index, column_count)
        x, y = _MARGIN + column * width, top + row * height
        _draw_damage_cell(canvas, Box(x, y, x + width - _MARGIN, y + height - _MARGIN), climb, odds)
    return RenderedImage.from_image(canvas.image, format_odds_alt_text(climb, party_odds, risk))


def render_plan_comparison(climb: Climb, plans: Mapping[str, BestPlan]) -> RenderedImage:
    """Render the party's odds under each ruleset's entry in `plans`, as two bars with their percentages."""
    top, bar_width = 56, (WIDTH - _TITLE_WIDTH - _MARGIN) // 2
    canvas = Canvas(Image.new("RGB", (WIDTH, top + _ROW_HEIGHT * len(plans) + _MARGIN), NEAR_BLACK))
    columns = {
        "Everyone up": _render_bar_pattern(GREEN, is_hatched=False),
        "Knocked out": _render_bar_pattern(RED, is_hatched=True),
    }
    for index, heading in enumerate(columns):
        label = render_text(heading, LARGE_FONT_SIZE, bold=True)
        canvas.draw_sprite(label, _TITLE_WIDTH + index * bar_width, top / 2, align=0)
    canvas.draw_sprite(render_text("Best plan", LARGE_FONT_SIZE, MUTED), 14, top / 2, align=0)
    for row, (key, best) in enumerate(plans.items()):
        y = top + row * _ROW_HEIGHT
        _draw_ruleset_row(canvas, climb, key, y, is_shaded=row % 2 == 0)
        probabilities = (best.odds.all_up, best.odds.any_down)
        for index, (pattern, probability) in enumerate(zip(columns.values(), probabilities, strict=True)):
            x = _TITLE_WIDTH + index * bar_width
            track = Box(x, y + _ROW_HEIGHT - _BAR_HEIGHT - 5, x + bar_width - 14, y + _ROW_HEIGHT - 5)
            canvas.fill(track, DARK_GREY)
            if width := ceil(track.width * probability):
                canvas.fill_tiled(track._replace(right=x + width), pattern, track[:2])
            label = render_text(format_percent(probability), LARGE_FONT_SIZE + 2, bold=True)
            canvas.draw_sprite(label, x, (y + track.top) / 2 + 1, align=0)
    return RenderedImage.from_image(canvas.image, format_plan_comparison_alt_text(climb, plans))


def _draw_ruleset_row(canvas: Canvas, climb: Climb, key: str, y: int, *, is_shaded: bool) -> None:
    if is_shaded:
        canvas.fill(Box(_MARGIN, y, WIDTH - _MARGIN, y + _ROW_HEIGHT), PANEL)
    title = render_fitted_text(get_ruleset(key, climb.options).title, _TITLE_WIDTH - 20, LARGE_FONT_SIZE)
    canvas.draw_sprite(title, 14, y + _ROW_HEIGHT / 2, align=0)


def _draw_damage_cell(canvas: Canvas, cell: Box, climb: Climb, odds: Odds) -> None:
    """Draw the damage distribution of `odds` in `cell`, or only the status of a climber whose outcome is fixed."""
    canvas.fill(cell, PANEL)
    canvas.draw_sprite(_render_climber_disc(climb, odds.name, 40), cell.left + 24, cell.top + 23)
    if status := find_fixed_status(climb, odds):
        badges = [] if status == "waiting for a haul" else [render_badge(status)]
        canvas.draw_row([*badges, render_text(status, LARGE_FONT_SIZE)], cell.left + 48, cell.top + 22)
        return
    plot = Box(cell.left + 12, _draw_headline(canvas, cell, odds) + 4, cell.right - _TAIL_WIDTH - 10, cell.bottom - 30)
    # Zero damage and the tail would dominate the y axis, so both are shown as percentages, not bars.
    max_threshold = max(odds.lethal or odds.hp, 1)
    axis_limit = max(min(ceil(1.5 * max_threshold), len(odds.damage_distribution) - 2), max_threshold) + 1
    plotted = odds.damage_distribution[1:-1][: axis_limit - 1]
    if not any(odds.damage_distribution[1:]):
        canvas.draw_sprite(render_text("no damage", SMALL_FONT_SIZE, MUTED), cell.left + 48, plot.y, align=0)
        return
    _draw_histogram(canvas, plot, plotted, axis_limit, odds)
    if tail := sum_probabilities(odds.damage_distribution[len(plotted) + 1 :]):
        x = cell.right - _TAIL_WIDTH / 2 - 4
        canvas.draw_sprite(
            render_text(format_percent(tail), SMALL_FONT_SIZE, _get_damage_colour(len(plotted) + 1, odds)),
            x,
            plot.bottom - 12,
        )
        canvas.draw_sprite(render_text(f"{len(plotted) + 1}+", SMALL_FONT_SIZE, MUTED), x, plot.bottom + 16)
    canvas.fill(plot._replace(top=plot.bottom, bottom=plot.bottom + 1), MUTED)
    _draw_thresholds(canvas, plot, axis_limit, odds)


def _draw_headline(canvas: Canvas, cell: Box, odds: Odds) -> int:
    """Draw the main probabilities of `odds`, on two lines if `cell` is narrow, and return the y below them."""
    is_wide = cell.width > 400
    status, label, probability = get_headline_outcome(odds)
    first = render_text(f"{format_percent(probability)} {label}", LARGE_FONT_SIZE, GREEN if status == "done" else GOLD)
    x, y = canvas.draw_row([render_badge(status), first], cell.left + 48, cell.top + 22) + 8, cell.top + 22
    if not is_wide:
        x, y = cell.left + 48, y + 30
    harms: dict[Status, float] = {"down": odds.down} if odds.lethal is None else {"down": odds.down, "dead": odds.dead}
    for status, probability in harms.items():
        text = render_text(format_percent(probability) + f" {status}" * is_wide, LARGE_FONT_SIZE)
        x = canvas.draw_row([render_badge(status), text], x, y) + 8
    return y + 20


def _render_climber_disc(climb: Climb, name: str, size: int) -> Image.Image:
    return render_disc(climb.get_token_number(name), get_token_labels(climb)[name], size)


def _draw_histogram(canvas: Canvas, plot: Box, probabilities: tuple[float, ...], axis_limit: int, odds: Odds) -> None:
    peak = max(probabilities, default=0)
    for damage, probability in enumerate(probabilities, 1):
        if probability:
            left, right = (
                _calculate_damage_x(plot, damage, axis_limit),
                _calculate_damage_x(plot, damage + 1, axis_limit),
            )
            top = plot.bottom - max(round(plot.height * probability / peak), 1)
            canvas.fill(
                Box(left, top, max(right - (right - left > 3), left + 1), plot.bottom), _get_damage_colour(damage, odds)
            )


def _draw_thresholds(canvas: Canvas, plot: Box, axis_limit: int, odds: Odds) -> None:
    thresholds = [(odds.hp, [render_badge("down"), render_text(f"{odds.hp} hp")])]
    if odds.lethal is not None:
        thresholds.append((odds.lethal, [render_badge("dead"), render_text(str(odds.lethal))]))
    min_left = plot.left
    for damage, label in thresholds:
        x = _calculate_damage_x(plot, damage, axis_limit)
        canvas.fill(Box(x - 1, plot.top - 2, x + 1, plot.bottom + 4), WHITE)
        left = max(min(x - 11, plot.right - calculate_row_width(label, 2)), min_left)
        min_left = round(canvas.draw_row(label, left, plot.bottom + 16, gap=2))


def _calculate_damage_x(plot: Box, damage: int, axis_limit: int) -> int:
    return plot.left + plot.width * max(damage - 1, 0) // (axis_limit - 1)


def _get_damage_colour(damage: int, odds: Odds) -> Colour:
    return RED if odds.lethal is not None and damage >= odds.lethal else ORANGE if damage >= odds.hp else WATER


@cache
def _render_bar_pattern(colour: Colour, *, is_hatched: bool) -> Image.Image:
    width = 120
    canvas = SupersampledCanvas(width, _BAR_HEIGHT, colour)
    for x in range(-12, width + 12, 12) if is_hatched else ():
        canvas.draw_line([(x - 2, -2), (x + 16, 16)], adjust_brightness(colour, -5), 3)
    return canvas.downsample().convert("RGB")
