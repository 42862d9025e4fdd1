"""Dice sources. The rules roll only through one of these, so a climb can be played, scripted, replayed or solved."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from random import Random

from rules.base import FrozenStruct
from rules.errors import DiceExhaustedError, UserError

MAX_LISTED_DICE = 30
NUMPY_TALLY_THRESHOLD = 10_000


class DieRoll(FrozenStruct):
    """One die, or the better (`advantage` 1) or worse (`advantage` -1) of two."""

    sides: int
    faces: tuple[int, ...]
    kept: int
    advantage: int = 0
    rerolled: bool = False
    typed: bool = False  # a player rolled it at the table, so `faces` holds only the kept die


class DicePool(FrozenStruct):
    """Any number of dice. `tally[0]` counts the ones; only a small pool keeps its `faces` in order."""

    count: int
    sides: int
    tally: tuple[int, ...]
    faces: tuple[int, ...] = ()
    explodes: bool = False

    @property
    def total(self) -> int:
        return sum(face * count for face, count in enumerate(self.tally, 1))


def build_pool(faces: Sequence[int], sides: int) -> DicePool:
    listed_faces = tuple(faces) if len(faces) <= MAX_LISTED_DICE else ()
    return DicePool(len(faces), sides, tuple(_count_faces(faces, sides)), listed_faces)


class DiceSource(ABC):
    @abstractmethod
    def roll(self, sides: int, thresholds: tuple[int, ...] = ()) -> int:
        """Roll one die of `sides` sides.

        `thresholds` promises that the caller asks only whether the face is at or under each of them. It never changes
        a roll; it lets the odds try one face from each interval instead of every face.
        """

    def announce_check(self, name: str, dc: int) -> None:  # noqa: B027
        """Receive the `name` and `dc` of the check whose die is next. Only a source that prompts reads them."""

    def roll_many(self, count: int, sides: int) -> Sequence[int]:
        return [self.roll(sides) for _ in range(count)]

    def roll_totals(self, terms: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
        """Return the total of each count and sides in `terms`. The caller's result must depend only on their sum."""
        return tuple(sum(self.roll_many(count, sides)) for count, sides in terms)

    def roll_die(
        self,
        sides: int,
        advantage: int = 0,
        *,
        keep_lowest: bool = False,
        lucky: bool = False,
        thresholds: tuple[int, ...] = (),
    ) -> DieRoll:
        """Roll a check's die. `keep_lowest` makes low faces the better ones, and `lucky` rerolls one 1."""
        if lucky and thresholds:
            thresholds = (1, *thresholds)
        faces = [self.roll(sides, thresholds)]
        if advantage:
            faces.append(self.roll(sides, thresholds))
        rerolled = lucky and 1 in faces
        if rerolled:
            faces[faces.index(1)] = self.roll(sides, thresholds)
        select_face = max if (advantage > 0) != keep_lowest else min
        return DieRoll(sides, tuple(faces), select_face(faces), advantage, rerolled)

    def roll_pool(self, count: int, sides: int, *, explodes: bool = False) -> DicePool:
        """Roll `count` dice. If `explodes`, each highest face adds another die."""
        batches = [self.roll_many(count, sides)]
        tallies = [_count_faces(batches[0], sides)]
        while explodes and (extra_count := tallies[-1][-1]):
            batches.append(self.roll_many(extra_count, sides))
            tallies.append(_count_faces(batches[-1], sides))
        tally = tuple(map(sum, zip(*tallies, strict=True)))
        faces = tuple(face for batch in batches for face in batch) if sum(tally) <= MAX_LISTED_DICE else ()
        return DicePool(count, sides, tally, faces, explodes)


def _count_faces(faces: Sequence[int], sides: int) -> list[int]:
    if len(faces) < NUMPY_TALLY_THRESHOLD:
        return [faces.count(face) for face in range(1, sides + 1)]
    import numpy as np  # deferred, so that ordinary play does not wait for the import

    counts: list[int] = np.bincount(np.frombuffer(bytes(faces), np.uint8), minlength=sides + 1)[1:].tolist()
    return counts


class RandomDice(DiceSource):
    """Fair dice. Pass `SystemRandom()` for play, or a seeded `Random` to repeat a run."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def roll(self, sides: int, thresholds: tuple[int, ...] = ()) -> int:  # noqa: ARG002
        return self._rng.randrange(sides) + 1

    def roll_many(self, count: int, sides: int) -> Sequence[int]:
        if sides > 255:
            return self._roll_many_large(count, sides)
        faces = b""
        while len(faces) < count:
            faces += self._rng.randbytes(count - len(faces)).translate(*_build_byte_table(sides))
        return faces

    def _roll_many_large(self, count: int, sides: int) -> list[int]:
        unbiased_limit = 2**32 - 2**32 % sides
        faces: list[int] = []
        while len(faces) < count:
            words = memoryview(self._rng.randbytes(4 * (count - len(faces)))).cast("I")
            faces += [word % sides + 1 for word in words if word < unbiased_limit]
        return faces


@cache
def _build_byte_table(sides: int) -> tuple[bytes, bytes]:
    """Return the face for each byte value, and the values to reject because they would bias the low faces."""
    return bytes(byte % sides + 1 for byte in range(256)), bytes(range(256 - 256 % sides, 256))


class ScriptedDice(DiceSource):
    """Takes each face from `script`, and raises `DiceExhaustedError` at its end."""

    def __init__(self, script: Iterable[int]) -> None:
        self._script = enumerate(script, 1)

    def roll(self, sides: int, thresholds: tuple[int, ...] = ()) -> int:  # noqa: ARG002
        for number, face in self._script:
            if not 1 <= face <= sides:
                raise UserError(f"Scripted die {number} is {face}, but the rules roll a d{sides} there.")
            return face
        raise DiceExhaustedError


class ReplayingDice(DiceSource):
    """Repeats the results in `history`, then rolls `source`. `history` grows to hold every result."""

    def __init__(self, source: DiceSource, history: Iterable[int | DicePool] = ()) -> None:
        self._source = source
        self.history = list(history)
        self._index = 0

    def roll(self, sides: int, thresholds: tuple[int, ...] = ()) -> int:
        if self._index == len(self.history):
            self.history.append(self._source.roll(sides, thresholds))
        face = self._take_result()
        assert isinstance(face, int)
        return face

    def roll_pool(self, count: int, sides: int, *, explodes: bool = False) -> DicePool:
        if self._index == len(self.history):
            self.history.append(self._source.roll_pool(count, sides, explodes=explodes))
        pool = self._take_result()
        assert isinstance(pool, DicePool)
        return pool

    def _take_result(self) -> int | DicePool:
        self._index += 1
        return self.history[self._index - 1]
