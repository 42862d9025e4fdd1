"""Requests whose action depends on the state of the climb. Each is resolved inside the transaction that applies it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, NamedTuple, Protocol

from bot.formatting.actions import get_variant, list_menu_choices
from bot.parsing.fields import parse_name, parse_number, parse_pitch, parse_profile
from bot.services.climb_config import validate_dc_applies
from bot.services.permissions import Caller
from bot.services.references import StaleComponentError, calculate_crc, find_climber_by_crc
from bot.storage.climbers import ClimberRecord
from bot.storage.climbs import ClimbRecord
from rules import actions, engine, limits
from rules.actions import Action
from rules.base import replace
from rules.engine.queries import is_roped, list_pending_climbers
from rules.errors import UserError
from rules.profile import Profile
from rules.route import Pitch
from rules.state import Climb, Climber

if TYPE_CHECKING:
    from bot.services.container import Services

STALE_CHOICE_ERROR = "That choice no longer applies. The menu now shows what you can do."


class RequestContext(NamedTuple):
    services: "Services"
    caller: Caller
    record: ClimbRecord

    @property
    def climb(self) -> Climb:
        return self.record.climb

    def find_climber(self, text: str) -> Climber | None:
        """Return the climber whose name (in any case) or token number is `text`."""
        by_number = {str(number): climber for number, climber in enumerate(self.climb.climbers, 1)}
        by_name = {climber.name.casefold(): climber for climber in self.climb.climbers}
        return (by_number | by_name).get(text.casefold())

    def resolve_climber(self, text: str | None) -> Climber:
        """Return the climber that `text` names, by default the caller's own. Raise `UserError` if there is none."""
        if not text:
            if own := self.services.climbs.find_own_climber(self.caller, self.climb):
                return own
            hint = " As GM, name one in the climber option, or use /gm." if self.caller.can_run(self.climb) else ""
            raise UserError(f"You have no climber on this climb. Press Join, or use /climb join.{hint}")
        name = parse_name(text)
        if match := self.find_climber(name):
            return match
        names = ", ".join(climber.name for climber in self.climb.climbers) or "no one"
        raise UserError(f"{name} is not on this climb, which has {names}.")


class ActionRequest(Protocol):
    def build_action(self, context: RequestContext) -> Action: ...


class NoClimberError(UserError):
    """The caller has no saved climber with which to join the climb of `record`."""

    def __init__(self, record: ClimbRecord) -> None:
        super().__init__("You have no climber yet. Make one with /climber create.")
        self.record = record


@dataclass(frozen=True)
class ClimberRequest:
    """The action that `build` returns for the resolved climber name, and target name if there is one."""

    build: Callable[..., Action]
    climber_name: str | None
    target_name: str | None = None

    def build_action(self, context: RequestContext) -> Action:
        climber = context.resolve_climber(self.climber_name)
        if self.target_name:
            return self.build(climber.name, context.resolve_climber(self.target_name).name)
        return self.build(climber.name)


@dataclass(frozen=True)
class ToggleRequest:
    """The action that `build` returns for the current state of the climber."""

    build: Callable[[Climber], Action]
    climber_name: str | None

    def build_action(self, context: RequestContext) -> Action:
        return self.build(context.resolve_climber(self.climber_name))


@dataclass(frozen=True)
class GmActRequest:
    """A registered action that the GM takes for any climber."""

    variant_id: str
    climber_name: str
    target_name: str | None

    def build_action(self, context: RequestContext) -> Action:
        context.caller.require_can_run(context.climb)
        variant = get_variant(self.variant_id)
        if self.target_name and not variant.has_target:
            raise UserError(f"{variant.label} takes no other climber.")
        if variant.has_target and not self.target_name:
            raise UserError(f"{variant.label} whom? Name them in the other option.")
        return ClimberRequest(variant.build, self.climber_name, self.target_name).build_action(context)


@dataclass(frozen=True)
class MenuRequest:
    """The option `value` of the More menu of the climber whose name has the CRC `name_crc`."""

    name_crc: int
    value: str
    has_target: bool

    def build_action(self, context: RequestContext) -> Action:
        if climber := find_climber_by_crc(context.climb, self.name_crc):
            for choice in list_menu_choices(context.climb, climber.name, has_target=self.has_target):
                if choice.value == self.value:
                    return choice.action
        raise UserError(STALE_CHOICE_ERROR)


@dataclass(frozen=True)
class RollRequest:
    """A roll for the caller's first climber who has yet to act."""

    face: int | None = None  # of a physical die

    def build_action(self, context: RequestContext) -> Action:
        record, own = context.record, context.caller.list_own_climbers(context.climb)
        suspension = context.climb.suspension
        unfinished = (suspension.action, *suspension.queue) if suspension else ()
        rolling_names = {action.climber_name for action in unfinished if isinstance(action, actions.Roll)}
        pending = [
            each for each in list_pending_climbers(context.climb) if each in own and each.name not in rolling_names
        ]
        if not pending and record.published_revision < record.revision:
            raise StaleComponentError(record)  # the card may not show the caller's own roll yet
        if suspension and not pending and any(climber.name in rolling_names for climber in own):
            raise UserError(f"Your roll is waiting already for {suspension.prompt.climber_name}'s answer.")
        if own:
            return actions.Roll((pending or own)[0].name, self.face)  # if none is pending, the engine's error says why
        if context.services.climbers.find_active(context.caller):
            raise UserError("You are not on this climb. Press Join first.")
        raise NoClimberError(record)


class DropRopeRequest:
    """A rope down the whole stage, from the first of the caller's climbers who can fix one. A GM may use anyone."""

    def build_action(self, context: RequestContext) -> Action:
        caller, climb = context.caller, context.climb
        candidates = (*caller.list_own_climbers(climb), *caller.list_controlled_climbers(climb))
        drops = [actions.FixRope(climber.name, whole_stage=True) for climber in candidates]
        if not drops:
            raise UserError("You have no climber on this climb. Whoever is at the top can drop the rope.")
        # If none is allowed, the engine's error says why.
        return next((drop for drop in drops if engine.is_action_allowed(climb, drop)), drops[0])


class RetryRequest:
    """A retry for the caller's first fallen climber."""

    def build_action(self, context: RequestContext) -> Action:
        for climber in context.caller.list_own_climbers(context.climb):
            if climber.fallen:
                return actions.Retry(climber.name)
        raise UserError("You have no fallen climber here. A GM can act for anyone under More.")


@dataclass(frozen=True)
class ConsentAnswerRequest:
    request_crc: int
    agrees: bool

    def build_action(self, context: RequestContext) -> Action:
        request_crc = context.services.repositories.climbs.resolve_request_crc(context.record.id, self.request_crc)
        for pending in context.climb.consent_requests:
            if calculate_crc(pending) == request_crc:
                return actions.AnswerConsent(pending.target_name, pending.climber_name, self.agrees)
        raise UserError("That request has been answered or withdrawn.")


@dataclass(frozen=True)
class ProfileUpdateRequest:
    """The update of a climber on the wall from their saved profile."""

    climber_id: int

    def build_action(self, context: RequestContext) -> Action:
        saved = context.services.climbers.get_by_id(context.caller, self.climber_id)
        if action := build_profile_update(context.caller, context.climb, saved):
            return action
        raise UserError(f"{saved.profile.name} is no longer on this climb.")


@dataclass(frozen=True)
class NpcRequest:
    """A new NPC with the profile `fields`, and otherwise like the climber `template_name`."""

    fields: Mapping[str, object]
    template_name: str | None

    def build_action(self, context: RequestContext) -> Action:
        name, climbers = self.template_name, context.services.climbers
        template = climbers.get_profile(context.caller, name).clear_losses() if name else None
        return actions.Join(parse_profile(self.fields, template))


@dataclass(frozen=True)
class PitchChangeRequest:
    number: int | None  # optional on a route of one pitch
    fields: Mapping[str, object]
    roped: bool | None

    def build_action(self, context: RequestContext) -> Action:
        caller, climb = context.caller, context.climb
        caller.require_can_run(climb)
        if self.number is None and len(climb.route.pitches) > 1:
            raise UserError(f"This route has {len(climb.route.pitches)} pitches. Say which in the number option.")
        number = 1 if self.number is None else self.number
        pitch = climb.route.get_pitch(number)
        # Any other change can fail validation, and the error would depend on the hidden values.
        if pitch.hidden and not caller.is_gm(climb) and (self.fields != {"hidden": False} or self.roped is not None):
            raise UserError(
                f"Pitch {number} is hidden from you too. Reveal it to everyone first, with only hidden:False."
            )
        return actions.ChangePitch(number, self._apply_fields(climb, pitch))

    def _apply_fields(self, climb: Climb, pitch: Pitch) -> Pitch:
        if self.roped is not None:
            pitch = replace(pitch, roped=self.roped)
        has_dc_override = pitch.dc is not None and climb.ruleset.uses_dc
        if "surface" in self.fields:
            pitch = replace(pitch, dc=None)  # which would override the new surface
        elif (
            "condition" in self.fields
            and "dc" not in self.fields
            and has_dc_override
            and not is_roped(climb.route, climb.ruleset, pitch)
        ):
            raise UserError(
                f"This pitch has its own DC of {pitch.dc}, which a condition would not change. Give a dc as well."
            )
        if "height" in self.fields:
            pitch = _fit_pitons(pitch, parse_number("height", self.fields["height"]))
        pitch = parse_pitch(self.fields, pitch)
        if "dc" in self.fields:
            validate_dc_applies(climb.route, climb.ruleset, pitch)
        return pitch


def _fit_pitons(pitch: Pitch, height: int) -> Pitch:
    """Move a piton at the end of `pitch` to `height`, and drop the others at or beyond `height`."""
    kept = (feet for feet in pitch.pitons if feet == pitch.height or feet < height)
    return replace(pitch, pitons=tuple(height if feet == pitch.height else feet for feet in kept))


def build_profile_update(caller: Caller, climb: Climb, saved: ClimberRecord) -> actions.UpdateProfile | None:
    """Return the action that applies `saved` to its copy on `climb`, or None if `caller` has no such copy."""
    copies = (climber for climber in caller.list_own_climbers(climb) if climber.saved_climber_id == saved.id)
    return next((actions.UpdateProfile(climber.name, saved.profile) for climber in copies), None)


def find_join_error(profile: Profile, climb: Climb) -> UserError | None:
    """Return the error for a `profile` whose kept losses prevent it from joining `climb`."""
    climber = Climber.from_profile(profile, climb.ruleset)
    if climber.is_conscious and not climb.ruleset.is_exhaustion_fatal(climber.condition):
        return None
    cause = "has exhaustion 6, which is death," if profile.hp_left else "has no hit points left"
    return UserError(f"{profile.name} {cause} from an earlier climb. Use /climber rest, then join.")


def build_join(caller: Caller, climb: Climb, saved: ClimberRecord) -> actions.Join:
    """Return the action that adds `saved` to `climb`, with a numbered name if another climber has the same one."""
    profile = saved.profile
    if not climb.ended and any(climber.saved_climber_id == saved.id for climber in climb.climbers):
        raise UserError(f"{profile.name} is on this climb already. Name another of your climbers in /climb join.")
    if error := find_join_error(profile, climb):
        raise error
    used_names = {climber.name.casefold() for climber in climb.climbers}
    name, numbers = profile.name, count(2)
    while name.casefold() in used_names:
        name = f"{profile.name[: limits.MAX_NAME_LENGTH - 3]} {next(numbers)}"
    return actions.Join(replace(profile, name=name), caller.user_id, saved.id)
