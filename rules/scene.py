"""A wall, a party and their orders, ready to play or to solve."""

from rules.actions import DEFAULT_GAP
from rules.base import ClimberName, FrozenStruct
from rules.options import RuleOptions
from rules.plan import Plan
from rules.profile import Profile
from rules.route import Route


class PartyMember(FrozenStruct):
    profile: Profile
    piton_every: int = 0
    belays: ClimberName | None = None


class Scene(FrozenStruct):
    """A route file is a scene without a party, and a climber file is one without a route."""

    route: Route | None = None
    rules: str | None = None  # None leaves it to the server, or else to the default
    options: RuleOptions = RuleOptions()
    party: tuple[PartyMember, ...] = ()
    rope: tuple[ClimberName, ...] = ()
    gap: int = DEFAULT_GAP
    plan: Plan | None = None
