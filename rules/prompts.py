"""The questions at which a step suspends."""

from typing import Literal

from rules.attempts import Check
from rules.base import ClimberName, FrozenStruct
from rules.effects import Reaction


class Prompt(FrozenStruct):
    """A question for `climber_name`'s player: whether to use a reaction, or which face a physical die shows."""

    kind: Literal[Reaction, "die"]
    climber_name: ClimberName
    fallers: tuple[ClimberName, ...] = ()
    feet: int = 0  # the longest fall that is at stake
    check: Check | None = None  # the failed roll that a reroll would replace
    sides: int = 0
    advantage: int = 0
    check_name: str = ""  # of the save that a die is for
    dc: int | None = None
