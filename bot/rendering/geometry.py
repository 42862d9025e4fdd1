"""Points and boxes, in pixels from the top left."""

from collections.abc import Iterable
from typing import NamedTuple

Point = tuple[float, float]


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def from_centre(cls, x: float, y: float, size: tuple[int, int]) -> "Box":
        left, top = round(x - size[0] / 2), round(y - size[1] / 2)
        return cls(left, top, left + size[0], top + size[1])

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def x(self) -> int:
        return (self.left + self.right) // 2

    @property
    def y(self) -> int:
        return (self.top + self.bottom) // 2


class BoxAllocator:
    """Allocates non-overlapping boxes within `bounds`."""

    def __init__(self, bounds: Box) -> None:
        self._bounds = bounds
        self._allocated: list[Box] = []

    def reserve(self, box: Box) -> None:
        self._allocated.append(box)

    def allocate(self, size: tuple[int, int], centres: Iterable[Point]) -> Box | None:
        """Reserve a box of `size` at the first free point of `centres`, clamped to the bounds, or return None."""
        width, height = size
        bounds = self._bounds
        for x, y in centres:
            left = min(max(round(x - width / 2), bounds.left), bounds.right - width)
            top = min(max(round(y - height / 2), bounds.top), bounds.bottom - height)
            right, bottom = left + width, top + height
            for other in self._allocated:
                if top < other.bottom and other.top < bottom and left < other.right and other.left < right:
                    break
            else:
                self.reserve(box := Box(left, top, right, bottom))
                return box
        return None
