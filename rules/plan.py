"""How a party means to climb together."""

from typing import Literal

from rules.base import ClimberName, FrozenStruct

FollowStyle = Literal["belayed", "together"]


class Plan(FrozenStruct):
    """The leader climbs each stage and fixes a rope on it. Everyone else follows that rope."""

    leader: ClimberName
    belayer: ClimberName | None = None
    piton_every: int = 0
    follow: FollowStyle = "belayed"
