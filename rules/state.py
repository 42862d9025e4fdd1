"""The state of a climb."""

from typing import Literal, NamedTuple

from rules.actions import DEFAULT_GAP, AnyAction, Haul, Tie
from rules.attempts import ClimberCondition
from rules.base import ClimberName, FrozenStruct, SavedClimberId, UserId, replace
from rules.dice import DicePool
from rules.effects import Reaction
from rules.errors import UserError
from rules.obstacles import Obstacle
from rules.options import RuleOptions
from rules.plan import Plan
from rules.profile import Profile
from rules.prompts import Prompt
from rules.route import LandingPoint, PitchLocation, Route
from rules.rulesets import DEFAULT_RULES, get_ruleset
from rules.rulesets.base import Ruleset

Status = Literal["climbing", "belaying", "done", "fallen", "stuck", "down", "dead"]


class LastFall(FrozenStruct):
    """The figures needed to reduce a fall's damage afterwards."""

    hp_before: int
    damage: int
    injury: int = 0

    def was_harmful(self, hp_after: int) -> bool:
        return bool(self.damage or self.injury or hp_after < self.hp_before)


class Losses(NamedTuple):
    wounds: int
    exhaustion: int
    pitons: int


class Climber(FrozenStruct):
    profile: Profile  # a copy, as it was on joining
    hp: int
    pitons: int
    condition: ClimberCondition = ClimberCondition()
    owner_id: UserId | None = None  # None for an NPC
    saved_climber_id: SavedClimberId | None = None  # the saved profile that this one copies
    # Position.
    position: int = 0
    heading: int = 1  # -1 once they have turned back
    depth_below_foot: int = 0  # feet below the route's foot
    # Standing orders.
    holding: bool = False
    skips_rests: bool = False
    piton_every: int = 0
    belays: ClimberName | None = None
    hauls: Haul | None = None
    follows_plan: bool = True
    auto_rolls: bool = False
    # History.
    acted: bool = False
    fallen: bool = False
    hanging: bool = False
    failed_pitches: tuple[int, ...] = ()  # pitches that they may not try again, negative for the way back
    met_hazards: tuple[tuple[int, str], ...] = ()  # the pitch number and name of each that strikes only once
    used_reactions: tuple[Reaction, ...] = ()
    dead: bool = False
    reached_end: bool = False
    falls: int = 0
    damage: int = 0
    injuries: tuple[int, ...] = ()
    last_fall: LastFall | None = None
    # Derived from the fields above at the end of every step.
    status: Status = "climbing"
    obstacle: Obstacle | None = None

    @classmethod
    def from_profile(cls, profile: Profile, ruleset: Ruleset) -> "Climber":
        return cls(
            profile,
            profile.hp_left,
            profile.pitons_left,
            ClimberCondition(profile.exhaustion if ruleset.has_exhaustion else 0),
        )

    @property
    def name(self) -> str:
        return self.profile.name

    @property
    def progress(self) -> int:
        """The position, signed so that it increases in the direction of travel."""
        return self.position * self.heading

    @property
    def is_conscious(self) -> bool:
        return self.hp > 0 and not self.dead

    def can_react(self, reaction: Reaction) -> bool:
        return reaction in self.profile.reactions and reaction not in self.used_reactions and self.is_conscious


class Rope(FrozenStruct):
    members: tuple[ClimberName, ...]  # leader first
    gap: int = DEFAULT_GAP


class Suspension(FrozenStruct):
    """A step that waits for an answer. It resumes by applying `action` to `base` again, with the same dice."""

    prompt: Prompt
    base: "Climb"
    action: AnyAction
    dice_history: tuple[int | DicePool, ...] = ()
    answers: tuple[int, ...] = ()  # to the step's earlier prompts
    event_count: int = 0  # emitted already
    queue: tuple[AnyAction, ...] = ()  # actions taken since, to apply afterwards


class Climb(FrozenStruct):
    route: Route
    rules: str = DEFAULT_RULES
    options: RuleOptions = RuleOptions()
    climbers: tuple[Climber, ...] = ()
    pitons: tuple[int, ...] = ()  # positions, in order
    ropes: tuple[Rope, ...] = ()
    consent_requests: tuple[Tie | Haul, ...] = ()
    departed: tuple[Climber, ...] = ()  # saved climbers who left, in case they come back
    gm: UserId | None = None
    rounds: int = 0  # closed so far
    seconds: int = 0
    rests: bool = True
    auto: bool = False  # close each round once every player has acted
    auto_hours: int = 0  # after which an `auto` round closes without its silent players; 0 for never
    allows_typed_dice: bool = False
    plan: Plan | None = None
    proposed_plan: Plan | None = None
    suspension: Suspension | None = None  # if set, the other fields show the step as far as it has got
    ended: bool = False
    # Cleared when the round closes.
    break_taken: bool = False  # ten minutes are on the clock already
    on_ladders: tuple[int, ...] = ()  # a pitch number for each climber who has used one

    @property
    def ruleset(self) -> Ruleset:
        return get_ruleset(self.rules, self.options)

    @property
    def round_seconds(self) -> int:
        """The duration of the open round. A one-minute round is part of any ten-minute break taken in it."""
        return 0 if self.break_taken and self.ruleset.has_minute_rounds else self.ruleset.spec.round_seconds

    def get_climber(self, name: str) -> Climber:
        for climber in self.climbers:
            if climber.profile.name == name:
                return climber
        raise UserError(f"{name} is not on this climb.")

    def get_token_number(self, name: str) -> int:
        return self.climbers.index(self.get_climber(name)) + 1

    def get_height(self, climber: Climber) -> int:
        return self.route.get_height(climber.position) - climber.depth_below_foot

    def locate_pitch(self, climber: Climber) -> PitchLocation:
        return self.route.locate_pitch(climber.position, climber.heading)

    def get_landing_point(self, climber: Climber) -> LandingPoint:
        return (
            self.route.ground if climber.depth_below_foot else self.route.get_landing_point(self.locate_pitch(climber))
        )

    def is_standing(self, climber: Climber) -> bool:
        """Return whether `climber` is on a ledge, the foot, the top or the ground below, and not on the wall."""
        return (
            climber.depth_below_foot == self.route.drop
            if climber.depth_below_foot
            else climber.position in self.route.standing_positions
        )

    def has_arrived(self, climber: Climber) -> bool:
        return climber.position == self.route.get_goal(climber.heading) and not climber.depth_below_foot

    def get_pitch_key(self, climber: Climber) -> int:
        """Return the pitch ahead of `climber`, as `failed_pitches` would list it."""
        return self.locate_pitch(climber).number * climber.heading

    def has_failed_pitch(self, climber: Climber) -> bool:
        return (
            bool(climber.failed_pitches)
            and self.get_pitch_key(climber) in climber.failed_pitches
            and not self.has_arrived(climber)
        )

    def is_descending(self, climber: Climber) -> bool:
        return self.route.is_ascent != (climber.heading > 0)

    def list_belayers(self, name: str) -> list[Climber]:
        return [climber for climber in self.climbers if climber.belays == name]

    def list_haulers(self, name: str) -> list[Climber]:
        return [climber for climber in self.climbers if climber.hauls and climber.hauls.target_name == name]

    def find_rope(self, name: str) -> Rope | None:
        for rope in self.ropes:
            if name in rope.members:
                return rope
        return None

    def calculate_losses(self, climber: Climber) -> Losses:
        """Return what this climb has cost `climber`, relative to the profile as it joined."""
        profile = climber.profile
        exhaustion = climber.condition.exhaustion - profile.exhaustion if self.ruleset.has_exhaustion else 0
        return Losses(profile.hp_left - climber.hp, exhaustion, profile.pitons_left - climber.pitons)

    def redact_hidden(self) -> "Climb":
        """Return this climb without what players have yet to discover."""
        route = self.route.redact_hidden()
        if route is self.route:
            return self
        unseen = set(self.route.fixed_pitons) - set(route.fixed_pitons)
        return replace(self, route=route, pitons=tuple(piton for piton in self.pitons if piton not in unseen))
