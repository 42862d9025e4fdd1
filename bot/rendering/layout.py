"""Mapping from route positions to pixel coordinates.

The route runs from left to right. A *tower* is the box of consecutive vertical pitches or of a standing position.
A *face* is the box of one pitch; the faces of traverses connect the towers.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from bot.rendering.geometry import Box, Point
from rules.route import Route

WIDTH, HEIGHT = 640, 400
SCALE_WIDTH = 64
RISK_WIDTH = 112
GROUND_Y = 366
_TOP_Y = 62
_LABEL_WIDTH = 172


class Layout:
    def __init__(self, route: Route, party_size: int, *, with_risk: bool = False) -> None:
        self.route = route
        self.token_size = 40 if party_size <= 6 else 32
        self.is_horizontal = route.top < route.length / 2
        self.left = SCALE_WIDTH + (RISK_WIDTH if with_risk and not self.is_horizontal else 0)
        self._boundary_ys = self._calculate_boundary_ys(_TOP_Y + (58 if with_risk and self.is_horizontal else 0))
        self.towers: list[Box] = []
        self.faces: list[Box] = []  # one for each pitch
        self._tower_indexes: dict[int, int] = {}  # by pitch boundary index
        self._allocate_widths(party_size)

    def calculate_y(self, height: int) -> int:
        route = self.route
        if height < 0:
            foot = max(self._boundary_ys)
            return foot + (GROUND_Y - foot) * min(-height, route.drop) // max(route.drop, 1)
        for index, pitch in enumerate(route.pitches):
            risen = height - min(route.boundary_heights[index : index + 2])
            if not pitch.traverse and 0 <= risen <= pitch.height:
                return self.faces[index].bottom - self.faces[index].height * risen // pitch.height
        return min(self._boundary_ys)

    def calculate_point(self, position: int) -> Point:
        index, fraction = self._locate_position(position)
        start, end = self._boundary_ys[index : index + 2]
        tower, face = self.find_tower(position), self.faces[index]
        return tower.x if tower else face.left + face.width * fraction, start + (end - start) * fraction

    def find_tower(self, position: int) -> Box | None:
        """Return the tower at `position`, or None if `position` is on a traverse."""
        index, fraction = self._locate_position(position)
        if self.route.pitches[index].traverse and 0 < fraction < 1:
            return None
        tower_index = self._tower_indexes.get(index + (fraction == 1))
        return None if tower_index is None else self.towers[tower_index]

    def _locate_position(self, position: int) -> tuple[int, float]:
        """Return the index of the pitch at `position`, and the fraction of that pitch before it."""
        route = self.route
        index = bisect_right(route.pitch_boundaries, position, hi=len(route.pitches)) - 1
        return index, (position - route.pitch_boundaries[index]) / route.pitches[index].height

    def _calculate_boundary_ys(self, top_y: int) -> list[int]:
        """Return the y of each pitch boundary, at or below `top_y`. A deep drop is compressed to at most 90 pixels."""
        route = self.route
        if not route.top:
            return [176 if route.drop else GROUND_Y - 36] * len(route.pitch_boundaries)
        available_height = GROUND_Y - top_y
        drop_height = (
            round(min(max(available_height * route.drop / (route.drop + route.top), 50), 90)) if route.drop else 0
        )
        rises = _divide_pixels(
            available_height - drop_height, [0 if pitch.traverse else pitch.height for pitch in route.pitches]
        )
        return [
            GROUND_Y - drop_height - rise if route.is_ascent else top_y + rise for rise in accumulate(rises, initial=0)
        ]

    def _allocate_widths(self, party_size: int) -> None:
        """Populate `towers` and `faces`, dividing the width among towers and traverses."""
        route = self.route
        is_traverse = [pitch.traverse for pitch in route.pitches]
        tower_ys: list[list[int]] = []
        for index, boundary in enumerate(route.pitch_boundaries):
            follows_vertical = index > 0 and not is_traverse[index - 1]
            if follows_vertical or boundary in route.standing_positions or not is_traverse[index]:
                if not follows_vertical:
                    tower_ys.append([])
                tower_ys[-1].append(self._boundary_ys[index])
                self._tower_indexes[index] = len(tower_ys) - 1

        start = self.left + 22
        available_width = WIDTH - start - (36 if is_traverse[-1] else _LABEL_WIDTH)
        if any(is_traverse):
            width = min(round(available_width * 0.55 / len(tower_ys)), 84 if self.is_horizontal else 124)
        else:
            width = min(max(party_size * self.token_size, 250), available_width + 2)
            start += (available_width - width) // 2
        traverse_lengths = [pitch.height * pitch.traverse for pitch in route.pitches]
        spans = _divide_pixels(available_width - width * len(tower_ys), traverse_lengths)

        x, half_height = start, 36 if len(tower_ys) < 6 else 12
        for index, y in enumerate(self._boundary_ys):
            if self._tower_indexes.get(index) == len(self.towers):
                ys = tower_ys[len(self.towers)]
                self.towers.append(Box(x, min(ys), x + width, max(ys)))
                x += width
            if index == len(is_traverse):
                break
            if is_traverse[index]:
                self.faces.append(Box(x, y - half_height, x + spans[index], min(y + half_height, GROUND_Y)))
                x += spans[index]
            else:
                top, bottom = sorted(self._boundary_ys[index : index + 2])
                self.faces.append(Box(x - width, top, x, bottom))


def _divide_pixels(pixels: int, lengths: Sequence[int]) -> list[int]:
    """Divide `pixels` in proportion to `lengths`, enlarging very short lengths so that they stay visible."""
    min_length = sum(lengths) / 30
    offsets = list(accumulate((max(length, min_length) if length else 0 for length in lengths), initial=0.0))
    edges = [round(pixels * offset / (offsets[-1] or 1)) for offset in offsets]
    return [end - start for start, end in pairwise(edges)]
