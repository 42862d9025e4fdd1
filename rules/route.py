"""The wall and its geometry.

A *position* is feet along the route from its start, and a *height* is feet above its foot. Climbers have positions,
so going up, down and sideways are all the same move.
"""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from rules import limits
from rules.base import FrozenStruct, replace
from rules.errors import UserError
from rules.hazards import Hazard

Surface = Literal[
    "slope", "rope-and-wall", "ledges", "tree", "rope", "rock", "rough", "cracked", "overhang", "smooth", "ladder"
]
Wetness = Literal["dry", "damp", "slippery"]
Ledge = Literal["none", "perch", "wide"]
Direction = Literal["up", "down", "rappel"]
Way = Literal["up", "down", "across"]

SHEER_SURFACES: frozenset[Surface] = frozenset({"rough", "cracked", "overhang", "smooth"})


class Pitch(FrozenStruct):
    height: int
    surface: Surface = "rough"
    condition: Wetness = "dry"
    dc: int | None = None
    ledge: Ledge = "none"
    traverse: bool = False
    pitons: tuple[int, ...] = ()
    hidden: bool = False
    note: str = ""
    roped: bool = False
    hazards: tuple[Hazard, ...] = ()

    def to_rope_surface(self) -> "Pitch":
        """Return this pitch as it is climbed on a fixed rope."""
        if self.surface == "ladder":
            return self
        return replace(self, surface="rope" if self.surface == "overhang" else "rope-and-wall", dc=None)

    def redact_hidden(self) -> "Pitch":
        """Return what players may know before they arrive: of a hidden pitch, only its length and direction."""
        return Pitch(self.height, traverse=self.traverse, hidden=True) if self.hidden else replace(self, note="")


class PitchLocation(NamedTuple):
    """A point on a pitch, `along` feet from the `origin` at which a climber with this `heading` enters it."""

    number: int
    pitch: Pitch
    origin: int
    heading: int
    along: int
    way: Way

    def get_position(self, along: int) -> int:
        return self.origin + self.heading * along


class LandingPoint(NamedTuple):
    height: int
    position: int


class Stage(NamedTuple):
    """The pitches between two consecutive standing positions."""

    start: int
    end: int
    pitch_numbers: range
    rise: int  # negative going down, and 0 for a traverse


class Route(FrozenStruct, dict=True):
    pitches: tuple[Pitch, ...]
    name: str = ""
    direction: Direction = "up"
    drop: int = 0

    def __post_init__(self) -> None:
        if not self.pitches:
            raise UserError("A route needs at least one pitch.")
        if len(self.pitches) > limits.MAX_PITCHES:
            raise UserError(f"A route has at most {limits.MAX_PITCHES} pitches, and this has {len(self.pitches):,}.")
        if self.length > limits.MAX_ROUTE_FEET:
            raise UserError(f"A route is at most {limits.MAX_ROUTE_FEET:,} ft long, and this is {self.length:,} ft.")

    @cached_property
    def pitch_boundaries(self) -> tuple[int, ...]:
        """The position of the start, then of each pitch's far end."""
        return tuple(accumulate((pitch.height for pitch in self.pitches), initial=0))

    @cached_property
    def boundary_heights(self) -> tuple[int, ...]:
        rises = tuple(accumulate((0 if pitch.traverse else pitch.height for pitch in self.pitches), initial=0))
        return rises if self.is_ascent else tuple(rises[-1] - feet for feet in rises)

    @cached_property
    def standing_positions(self) -> dict[int, Ledge]:
        """The ledge at each position where a climber can stand. The foot and both ends count as wide ones."""
        ends = zip(self.pitch_boundaries[1:], self.pitches, strict=True)
        ledges: dict[int, Ledge] = {end: pitch.ledge for end, pitch in ends if pitch.ledge != "none"}
        return {**ledges, 0: "wide", self.foot: "wide", self.length: "wide"}

    @cached_property
    def stages(self) -> tuple[Stage, ...]:
        boundaries, heights = self.pitch_boundaries, self.boundary_heights
        indexes = (index for index, position in enumerate(boundaries) if position in self.standing_positions)
        return tuple(
            Stage(boundaries[first], boundaries[last], range(first + 1, last + 1), heights[last] - heights[first])
            for first, last in pairwise(indexes)
        )

    @cached_property
    def floor_heights(self) -> tuple[int, ...]:
        """The height at which a free fall from each pitch ends."""
        return tuple(self.get_landing_point(self.locate_pitch(start)).height for start in self.pitch_boundaries[:-1])

    @cached_property
    def has_hazards(self) -> bool:
        return any(pitch.hazards for pitch in self.pitches)

    def get_stage(self, position: int) -> Stage:
        """Return the stage that lies ahead of `position`, or the last one at the end of the route."""
        return next((stage for stage in self.stages if position < stage.end), self.stages[-1])

    @property
    def is_ascent(self) -> bool:
        return self.direction == "up"

    @property
    def length(self) -> int:
        return self.pitch_boundaries[-1]

    @property
    def top(self) -> int:
        return max(self.boundary_heights)

    @property
    def foot(self) -> int:
        """The position at which the route first touches height 0."""
        return self.pitch_boundaries[self.boundary_heights.index(0)]

    @property
    def ground(self) -> LandingPoint:
        return LandingPoint(-self.drop, self.foot)

    @property
    def fixed_pitons(self) -> tuple[int, ...]:
        starts = zip(self.pitch_boundaries, self.pitches, strict=False)
        return tuple(sorted({start + feet for start, pitch in starts for feet in pitch.pitons}))

    def get_goal(self, heading: int) -> int:
        return self.length if heading > 0 else 0

    def locate_pitch(self, position: int, heading: int = 1) -> PitchLocation:
        """Return the pitch ahead of `position`, or the last one at the end. `heading` is -1 on the way back."""
        location = self._locations.get((position, heading))
        if location is None:
            location = self._locations[position, heading] = self._calculate_location(position, heading)
        return location

    @cached_property
    def _locations(self) -> dict[tuple[int, int], PitchLocation]:
        """The results of `locate_pitch`, which one turn asks for about ten times."""
        return {}

    def _calculate_location(self, position: int, heading: int) -> PitchLocation:
        bisect = bisect_right if heading > 0 else bisect_left
        index = bisect(self.pitch_boundaries, position, 1, len(self.pitches)) - 1
        pitch = self.pitches[index]
        origin = self.pitch_boundaries[index if heading > 0 else index + 1]
        way: Way = "across" if pitch.traverse else "up" if self.is_ascent == (heading > 0) else "down"
        return PitchLocation(index + 1, pitch, origin, heading, abs(position - origin), way)

    def get_height(self, position: int) -> int:
        index = bisect_right(self.pitch_boundaries, position, hi=len(self.pitches)) - 1
        rise = 0 if self.pitches[index].traverse else position - self.pitch_boundaries[index]
        return self.boundary_heights[index] + (rise if self.is_ascent else -rise)

    def find_position(self, height: int, near: int) -> int:
        """Return the position at `height` that is nearest to `near`. A negative height gives the foot."""
        height = max(height, 0)
        matches = []
        for index, pitch in enumerate(self.pitches):
            start, end = self.pitch_boundaries[index : index + 2]
            first, last = self.boundary_heights[index : index + 2]
            if min(first, last) <= height <= max(first, last):
                matches.append(min(max(near, start), end) if pitch.traverse else start + abs(height - first))
        return min(matches, key=lambda position: abs(position - near))

    def get_landing_point(self, location: PitchLocation) -> LandingPoint:
        """Return where a free fall from `location` ends."""
        base = min(self.boundary_heights[location.number - 1 : location.number + 1])
        ledges = [
            LandingPoint(height, end)
            for pitch, end, height in zip(
                self.pitches, self.pitch_boundaries[1:], self.boundary_heights[1:], strict=True
            )
            if pitch.ledge == "wide" and (height < base if location.pitch.traverse else height <= base)
        ]
        return max(
            ledges, key=lambda ledge: (ledge.height, -abs(ledge.position - location.origin)), default=self.ground
        )

    def get_pitch(self, number: int) -> Pitch:
        if not 1 <= number <= len(self.pitches):
            raise UserError(f"There is no pitch {number}: this route has {len(self.pitches)}.")
        return self.pitches[number - 1]

    def replace_pitch(self, number: int, pitch: Pitch) -> "Route":
        return replace(self, pitches=(*self.pitches[: number - 1], pitch, *self.pitches[number:]))

    def reveal_hidden(self) -> "Route":
        """Return this route with no pitch hidden, for a reader who may know them all."""
        return replace(self, pitches=tuple(replace(pitch, hidden=False) for pitch in self.pitches))

    def redact_hidden(self) -> "Route":
        if not any(pitch.hidden or pitch.note for pitch in self.pitches):
            return self
        return replace(self, pitches=tuple(pitch.redact_hidden() for pitch in self.pitches))
