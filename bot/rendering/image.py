"""An encoded PNG with its alt text."""

from io import BytesIO

from PIL import Image

from bot.formatting.text import truncate_text
from bot.rendering.palette import quantize_image
from rules.base import FrozenStruct

MAX_ALT_LENGTH = 1024  # Discord's limit


class RenderedImage(FrozenStruct):
    png: bytes
    alt: str

    @classmethod
    def from_image(cls, image: Image.Image, alt: str, compress_level: int = 6) -> "RenderedImage":
        """Encode `image` as a paletted PNG at zlib's `compress_level`, and truncate `alt` to `MAX_ALT_LENGTH`."""
        buffer = BytesIO()
        quantize_image(image).save(buffer, "PNG", compress_level=compress_level)
        return cls(buffer.getvalue(), truncate_text(alt, MAX_ALT_LENGTH))
