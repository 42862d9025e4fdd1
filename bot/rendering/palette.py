"""Colours. Images are drawn in RGB, then quantized to a fixed palette for small PNGs that encode quickly."""

from functools import cache
from itertools import chain, pairwise

from PIL import Image

Colour = tuple[int, int, int]

NEAR_BLACK = (16, 18, 32)
PANEL = (28, 32, 52)
DARK_GREY = (56, 62, 90)
MUTED = (176, 184, 208)
WHITE = (252, 252, 252)

GREEN = (80, 208, 144)
GOLD = (252, 208, 88)
ORANGE = (252, 148, 64)
RED = (248, 84, 84)
WATER = (120, 204, 252)

SKY = ((24, 28, 68), (56, 56, 116), (140, 88, 136), (240, 152, 120))  # from overhead to the horizon
RIDGES = ((112, 76, 128), (76, 60, 108), (44, 44, 80))  # from far to near
CRAG = (68, 64, 88)

STONE = (136, 132, 132)
GRANITE = (140, 116, 100)
SANDSTONE = (196, 148, 96)
CLAY = (168, 100, 76)
SLATE = (104, 132, 164)
BASALT = (116, 92, 132)
MOSS = (116, 144, 80)
LEAF = (52, 116, 80)
WOOD = (152, 104, 56)
HEMP = (228, 200, 148)
FOG = (164, 172, 196)

# One for each climber, all light enough to carry a dark number.
CLIMBER_COLOURS = (
    GOLD, WATER, (252, 140, 164), (136, 228, 144), (200, 164, 252), ORANGE,
    (96, 228, 216), WHITE, (208, 232, 96), (244, 152, 236), (152, 172, 252), HEMP,
)  # fmt: skip


def blend_colours(first: Colour, second: Colour, fraction: float) -> Colour:
    red, green, blue = (round(a + (b - a) * fraction) for a, b in zip(first, second, strict=True))
    return red, green, blue


def adjust_brightness(colour: Colour, steps: int) -> Colour:
    """Lighten `colour` by `steps`, or darken it if negative. The palette holds steps -5 to 2 of each material."""
    return blend_colours(colour, WHITE if steps > 0 else NEAR_BLACK, abs(steps) * 0.14)


def build_gradient(stops: tuple[Colour, ...], steps: int) -> list[Colour]:
    """Return `steps` colours from each of `stops` towards the next, followed by the last stop."""
    return [blend_colours(start, end, step / steps) for start, end in pairwise(stops) for step in range(steps)] + [
        stops[-1]
    ]


def quantize_image(image: Image.Image) -> Image.Image:
    """Return `image` in the fixed palette. An image that is already paletted is returned unchanged."""
    return image if image.mode == "P" else image.quantize(palette=_build_palette(), dither=Image.Dither.NONE)


@cache
def get_palette_index(colour: Colour) -> int:
    return quantize_image(Image.new("RGB", (1, 1), colour)).tobytes()[0]


@cache
def _build_palette() -> Image.Image:
    """Return a palette image of the named colours and the blends that antialiasing produces."""
    materials = (CRAG, STONE, GRANITE, SANDSTONE, CLAY, SLATE, BASALT, MOSS, LEAF, WOOD, HEMP, FOG)
    colours = chain(
        build_gradient(SKY, 14),
        build_gradient((*RIDGES, NEAR_BLACK), 3),
        build_gradient((NEAR_BLACK, PANEL, DARK_GREY), 2),
        build_gradient((DARK_GREY, MUTED, WHITE), 6),
        build_gradient((GOLD, ORANGE, RED), 3),
        (adjust_brightness(material, steps) for material in materials for steps in range(-5, 3)),
        (adjust_brightness(accent, steps) for accent in (*CLIMBER_COLOURS, GREEN, RED) for steps in (0, -1, -3, -5)),
    )
    # Pillow matches colours on six bits a channel. Without the other two, quantizing a second time changes no pixel.
    truncated_colours = (tuple(channel & ~3 for channel in colour) for colour in colours)
    palette = Image.new("P", (1, 1))
    palette.putpalette(bytes(chain.from_iterable(dict.fromkeys(truncated_colours))))
    return palette
