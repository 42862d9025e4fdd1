"""Text sprites, composed from cached glyphs because FreeType is too slow to call for every image."""

from functools import cache, lru_cache
from itertools import accumulate
from unicodedata import normalize

from PIL import Image, ImageDraw, ImageFont

from bot.rendering.canvas import SUPERSAMPLING_FACTOR
from bot.rendering.palette import WHITE, Colour

# A phone displays an image 265 pixels wide, where these are 9 and 10 pixels.
SMALL_FONT_SIZE = 22
LARGE_FONT_SIZE = 24
HEADING_FONT_SIZE = 30
_GLYPH_PADDING = 2 * SUPERSAMPLING_FACTOR  # for pixels outside a glyph's advance width


@lru_cache(maxsize=512)
def render_text(
    content: str, size: int = SMALL_FONT_SIZE, colour: Colour = WHITE, *, bold: bool = False
) -> Image.Image:
    """Return `content` as one line, with digits and capitals centred vertically. The font has little beyond ASCII."""
    glyphs = [_render_glyph(character, size, bold) for character in content.replace("−", "-")]
    starts = list(
        accumulate(
            (glyph.width - 2 * _GLYPH_PADDING for glyph in glyphs), initial=-_GLYPH_PADDING + SUPERSAMPLING_FACTOR
        )
    )
    line = Image.new("L", (starts[-1] + _GLYPH_PADDING + SUPERSAMPLING_FACTOR, glyphs[0].height))
    for glyph, start in zip(glyphs, starts, strict=False):
        line.paste(255, (start, 0), glyph)
    coverage = line.reduce(SUPERSAMPLING_FACTOR)
    sprite = Image.new("RGB", coverage.size, colour)
    sprite.putalpha(coverage)
    return sprite


@lru_cache(maxsize=256)
def render_fitted_text(content: str, max_width: int, size: int, colour: Colour = WHITE) -> Image.Image:
    """Render `content`, which may be a user's text, without the glyphs that the font lacks, within `max_width`."""
    content = " ".join(normalize("NFKD", content).encode("ascii", "ignore").decode().split()) or " "
    sprite = render_text(content, size, colour)
    while sprite.width > max_width and content:
        content = content[:-1].rstrip()
        sprite = render_text(f"{content}...", size, colour)
    return sprite


@cache
def _render_glyph(character: str, size: int, bold: bool) -> Image.Image:
    font = _load_font(size)
    weight = 2 if bold else 1  # the font has one weight, so bold is a wider stroke
    height = (size + 4) * SUPERSAMPLING_FACTOR
    glyph = Image.new("L", (round(font.getlength(character)) + weight + 2 * _GLYPH_PADDING, height))
    baseline = height / 2 + 0.35 * size * SUPERSAMPLING_FACTOR
    ImageDraw.Draw(glyph).text((_GLYPH_PADDING, baseline), character, 255, font, "ls", stroke_width=weight * 0.7)
    return glyph


@cache
def _load_font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * SUPERSAMPLING_FACTOR)
