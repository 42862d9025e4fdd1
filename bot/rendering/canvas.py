"""Drawing primitives: fast ones for each image, and antialiased ones for cached sprites."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import product

from PIL import Image, ImageDraw

from bot.rendering.geometry import Box, Point
from bot.rendering.palette import NEAR_BLACK, Colour, get_palette_index, quantize_image

_CORNER_RADIUS = 7
_LABEL_LINE_HEIGHT = 26
SUPERSAMPLING_FACTOR = 3


class Canvas:
    def __init__(self, image: Image.Image) -> None:
        self.image = image
        self.draw = ImageDraw.Draw(image)

    def fill(self, box: Box, colour: Colour) -> None:
        self.image.paste(colour, box)

    def draw_sprite(self, sprite: Image.Image, x: float, y: float, align: float = 0.5) -> None:
        """Centre `sprite` on (`x`, `y`). An `align` of 0 puts its left edge at `x`, and 1 its right edge."""
        self._blend_sprite(sprite, round(x - sprite.width * align), round(y - sprite.height / 2))

    def draw_row(self, sprites: Sequence[Image.Image], x: float, y: float, gap: int = 4) -> float:
        """Draw `sprites` rightwards from (`x`, `y`), `gap` pixels apart, and return the next free x."""
        for sprite in sprites:
            self.draw_sprite(sprite, x, y, align=0)
            x += sprite.width + gap
        return x

    def fill_tiled(self, box: Box, tile: Image.Image, origin: tuple[int, int] = (0, 0)) -> None:
        """Fill `box` with copies of `tile`, aligned to `origin` so that adjacent boxes match."""
        width, height = tile.size
        for y in range(box.top - (box.top - origin[1]) % height, box.bottom, height):
            for x in range(box.left - (box.left - origin[0]) % width, box.right, width):
                left, top = max(x, box.left), max(y, box.top)
                part = tile.crop((left - x, top - y, min(width, box.right - x), min(height, box.bottom - y)))
                self.image.paste(part, (left, top), part if part.mode == "RGBA" else None)

    def draw_line(self, points: Sequence[Point], colour: Colour, width: int) -> None:
        self.draw.line(points, colour, width)

    def draw_outlined_line(self, points: Sequence[Point], colour: Colour, width: int = 3) -> None:
        """Draw a line through `points` with a dark outline, for contrast on any background."""
        self.draw_line(points, NEAR_BLACK, width + 2)
        self.draw_line(points, colour, width)

    def _blend_sprite(self, sprite: Image.Image, left: int, top: int) -> None:
        self.image.paste(sprite, (left, top), sprite)


class PalettedCanvas(Canvas):
    """Draws fills, lines and sprites on a quantized image, and quantizes only the pixels that they cover."""

    def fill(self, box: Box, colour: Colour) -> None:
        self.image.paste(get_palette_index(colour), box)

    def draw_line(self, points: Sequence[Point], colour: Colour, width: int) -> None:
        self.draw.line(points, get_palette_index(colour), width)

    def _blend_sprite(self, sprite: Image.Image, left: int, top: int) -> None:
        region = self.image.crop((left, top, left + sprite.width, top + sprite.height)).convert("RGB")
        region.paste(sprite, mask=sprite)
        self.image.paste(quantize_image(region), (left, top))


def calculate_row_width(sprites: Sequence[Image.Image], gap: int = 4) -> int:
    return sum(sprite.width + gap for sprite in sprites) - gap


def render_label(rows: Sequence[Sequence[Image.Image]], colour: Colour = NEAR_BLACK) -> Image.Image:
    """Return `rows` of sprites on a rounded rectangle of `colour`."""
    width, height = max(map(calculate_row_width, rows)) + 14, _LABEL_LINE_HEIGHT * len(rows) + 4
    label = Image.new("RGBA", (width, height), colour)
    ends = _render_rounded_ends(height, colour)
    label.paste(ends.crop((0, 0, _CORNER_RADIUS, height)), (0, 0))
    label.paste(ends.crop((ends.width - _CORNER_RADIUS, 0, ends.width, height)), (width - _CORNER_RADIUS, 0))
    for index, draw_row in enumerate(rows):
        x = 7
        for sprite in draw_row:
            label.alpha_composite(
                sprite, (x, 2 + _LABEL_LINE_HEIGHT * index + (_LABEL_LINE_HEIGHT - sprite.height) // 2)
            )
            x += sprite.width + 4
    return label


@lru_cache(maxsize=16)
def _render_rounded_ends(height: int, colour: Colour) -> Image.Image:
    canvas = SupersampledCanvas(3 * _CORNER_RADIUS, height)
    canvas.draw_rectangle(0, 0, 3 * _CORNER_RADIUS, height, colour, _CORNER_RADIUS)
    return canvas.downsample()


class SupersampledCanvas:
    """Antialiased drawing for cached images: shapes are drawn enlarged, then downsampled.

    With `tileable`, shapes wrap around the edges.
    """

    def __init__(self, width: int, height: int, background: Colour | None = None, *, tileable: bool = False) -> None:
        self._image = Image.new("RGBA", (width * SUPERSAMPLING_FACTOR, height * SUPERSAMPLING_FACTOR), background or 0)
        self._draw = ImageDraw.Draw(self._image)
        self._offsets = list(product((-width, 0, width), (-height, 0, height))) if tileable else [(0, 0)]

    def draw_polygon(self, points: Sequence[Point], colour: Colour) -> None:
        for scaled_points in self._transform_points(points):
            self._draw.polygon(scaled_points, colour)

    def draw_line(self, points: Sequence[Point], colour: Colour, width: float) -> None:
        for scaled_points in self._transform_points(points):
            self._draw.line(scaled_points, colour, round(width * SUPERSAMPLING_FACTOR), joint="curve")
        for end in (points[0], points[-1]):
            self.draw_circle(*end, width / 2, colour)

    def draw_rectangle(
        self, left: float, top: float, right: float, bottom: float, colour: Colour, radius: float = 0
    ) -> None:
        for (x0, y0), (x1, y1) in self._transform_points([(left, top), (right, bottom)]):
            self._draw.rounded_rectangle((x0, y0, x1 - 1, y1 - 1), radius * SUPERSAMPLING_FACTOR, colour)

    def draw_circle(self, x: float, y: float, radius: float, colour: Colour) -> None:
        for (x0, y0), (x1, y1) in self._transform_points([(x - radius, y - radius), (x + radius, y + radius)]):
            self._draw.ellipse((x0, y0, x1 - 1, y1 - 1), colour)

    def downsample(self) -> Image.Image:
        return self._image.reduce(SUPERSAMPLING_FACTOR)

    def _transform_points(self, points: Sequence[Point]) -> Iterator[list[tuple[int, int]]]:
        for dx, dy in self._offsets:
            yield [(round((x + dx) * SUPERSAMPLING_FACTOR), round((y + dy) * SUPERSAMPLING_FACTOR)) for x, y in points]
