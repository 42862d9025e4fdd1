"""Drawing of the route: rock, surfaces, ledges and fixed ropes."""

from collections.abc import Callable
from itertools import pairwise

from PIL import Image

from bot.rendering import sprites, textures
from bot.rendering.canvas import Canvas
from bot.rendering.geometry import Box
from bot.rendering.layout import GROUND_Y, WIDTH, Layout
from bot.rendering.palette import CRAG, FOG, MOSS, STONE, adjust_brightness
from bot.rendering.text import render_text
from rules.route import Pitch, Surface

_MIN_PATTERN_SIZE = 10
_MIN_DETAIL_SIZE = 22
_MIN_CHASM_WIDTH = 70  # a narrower gap between towers is filled with shadow
_SURFACE_SPRITES: dict[Surface, Callable[[], Image.Image]] = {
    "rope": sprites.render_rope,
    "rope-and-wall": sprites.render_rope,
    "ladder": sprites.render_ladder,
    "tree": sprites.render_trunk,
}


def render_terrain(layout: Layout) -> Canvas:
    canvas = Canvas(textures.render_backdrop().copy())
    route = layout.route
    faces = list(zip(route.pitches, layout.faces, strict=True))
    for pitch, face in faces:
        if not pitch.traverse:
            _draw_face(canvas, pitch, face)
    _draw_towers(canvas, layout)
    for pitch, face in faces:
        if pitch.traverse:
            _draw_face(canvas, pitch, face)
    if route.drop:
        strip = Box(0, GROUND_Y - textures.render_spikes().height, WIDTH, GROUND_Y)
        canvas.fill_tiled(strip, textures.render_spikes(), strip[:2])
    else:
        canvas.fill(Box(0, GROUND_Y, WIDTH, GROUND_Y + 3), adjust_brightness(MOSS, -2))
    _draw_ledges(canvas, layout)
    return canvas


def _draw_face(canvas: Canvas, pitch: Pitch, face: Box) -> None:
    render_sprite, min_side = _SURFACE_SPRITES.get(pitch.surface), min(face.width, face.height)
    is_bridge = pitch.traverse and pitch.surface in ("rope", "ladder") and pitch.condition == "dry"
    # "rough" is the default surface, so with a DC of its own the pitch is not known to be a dungeon wall.
    surface = "rock" if pitch.surface == "rough" and pitch.dc is not None else pitch.surface
    if min_side < _MIN_PATTERN_SIZE:
        canvas.fill(face, FOG if pitch.hidden else textures.get_surface_colour(surface))
    elif not is_bridge:
        canvas.fill_tiled(
            face, textures.render_fog() if pitch.hidden else textures.render_surface(surface, pitch.condition)
        )
    if min_side >= _MIN_DETAIL_SIZE and not is_bridge:
        canvas.fill(face._replace(bottom=face.top + 2), adjust_brightness(CRAG, -4))
        if pitch.traverse:
            canvas.draw.rectangle(face, outline=adjust_brightness(CRAG, -4), width=3)
            underside = face._replace(
                top=face.bottom, bottom=min(face.bottom + textures.render_stalactites().height, GROUND_Y)
            )
            canvas.fill_tiled(underside, textures.render_stalactites(), underside[:2])
    if render_sprite and min_side >= _MIN_PATTERN_SIZE:
        _tile_along_face(canvas, render_sprite(), face, pitch.traverse, offset=0)
    if pitch.roped and render_sprite is not sprites.render_rope:
        _tile_along_face(canvas, sprites.render_rope(), face, pitch.traverse, offset=-22 if pitch.traverse else 26)
    if pitch.hazards and min_side >= _MIN_PATTERN_SIZE:
        sign = sprites.render_hazard_sign(40 if min_side >= 48 else 24)
        canvas.draw_sprite(sign, face.left + min(sign.width, face.width / 2), face.y)
    if pitch.hidden and min_side >= _MIN_DETAIL_SIZE:
        canvas.draw_sprite(
            render_text("?", 56 if min_side >= 70 else 28, adjust_brightness(FOG, -5), bold=True), face.x, face.y
        )


def _tile_along_face(canvas: Canvas, sprite: Image.Image, face: Box, traverse: bool, offset: int) -> None:
    """Repeat `sprite` along `face`, `offset` pixels from its centre line if `face` is wide enough."""
    breadth = face.height if traverse else face.width
    start = (breadth - sprite.width) // 2 + (offset if breadth > 3 * abs(offset) else 0)
    near, far = max(start, 0), min(start + sprite.width, breadth)
    if traverse:
        strip = face._replace(top=face.top + near, bottom=face.top + far)
        canvas.fill_tiled(strip, sprite.transpose(Image.Transpose.ROTATE_270), (0, face.top + start))
    else:
        canvas.fill_tiled(face._replace(left=face.left + near, right=face.left + far), sprite, (face.left + start, 0))


def _draw_towers(canvas: Canvas, layout: Layout) -> None:
    towers = layout.towers
    for tower in towers:
        base = tower._replace(top=tower.bottom, bottom=GROUND_Y)
        if tower.width >= _MIN_DETAIL_SIZE:
            canvas.fill_tiled(base, textures.render_bedrock())
        else:
            canvas.fill(base, adjust_brightness(CRAG, -2))
    edges = [(towers[0], -1), (towers[-1], 1)]
    for before, after in pairwise(towers):
        if after.left - before.right >= _MIN_CHASM_WIDTH:
            edges += [(before, 1), (after, -1)]
        else:
            ceiling = before.top if layout.route.is_ascent else before.bottom
            canvas.fill(Box(before.right, ceiling, after.left, GROUND_Y), adjust_brightness(CRAG, -3))
    for tower, side in edges:
        edge = textures.render_tower_edge(side)
        overlap = textures.TOWER_EDGE_OVERLAP
        left = tower.right - overlap if side > 0 else tower.left + overlap - edge.width
        canvas.fill_tiled(Box(left, tower.top, left + edge.width, GROUND_Y), edge, (left, tower.top))


def _draw_ledges(canvas: Canvas, layout: Layout) -> None:
    """Draw each wide ledge as grass across its tower, and each perch as a short stone shelf."""
    route = layout.route
    depth = 14 if len(route.standing_positions) < 12 else 4
    for position, ledge in route.standing_positions.items():
        tower, (x, y) = layout.find_tower(position), layout.calculate_point(position)
        if tower and y < GROUND_Y:
            half_width = tower.width // 2 + depth if ledge == "wide" else min(tower.width // 3, 48)
            left, right, top = round(x - half_width), round(x + half_width), round(y)
            underside = [(left, top), (right, top), (right - depth, top + depth), (left + depth, top + depth)]
            canvas.draw.polygon(underside, adjust_brightness(CRAG, -4))
            canvas.fill(
                Box(left, top, right + 1, top + depth // 2 + 1), adjust_brightness(STONE, -1 if ledge == "wide" else 1)
            )
            canvas.fill(
                Box(left, top - 1, right + 1, top + depth // 4), adjust_brightness(MOSS, 1) if ledge == "wide" else FOG
            )
