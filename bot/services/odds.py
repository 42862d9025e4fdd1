"""Builds the scenarios whose odds a worker calculates."""

from typing import NamedTuple

from bot.parsing.fields import parse_number, parse_options
from bot.presets import load_preset_party
from bot.services.base import Service
from bot.services.climb_config import ConfigRequest, WallOptions, build_climb_config, validate_options_apply
from bot.services.permissions import Caller
from bot.services.references import ClimbReference
from bot.storage.climbs import ClimbRecord
from rules import limits
from rules.attempts import AttemptContext, ClimberCondition
from rules.base import replace
from rules.errors import UserError
from rules.odds.scenarios import build_scenario, reset_climb
from rules.options import FallStyle
from rules.profile import Profile
from rules.route import Pitch
from rules.rulesets.base import Ruleset
from rules.scene import PartyMember, Scene
from rules.state import Climb, Climber


class OddsRequest(NamedTuple):
    """The differences between the running climb and the scenario to evaluate."""

    config: ConfigRequest = ConfigRequest(WallOptions())
    climber_name: str | None = None
    piton_every: str | None = None
    is_private: bool = False
    compares_rulesets: bool = False
    climb_id: int | None = None  # set by a component


class Scenario(NamedTuple):
    climb: Climb
    live_record: ClimbRecord | None = None  # set if `climb` is the running climb, to which advice can be applied
    uses_last_party: bool = False


class FallRequest(NamedTuple):
    ruleset_key: str | None
    fall_style: FallStyle | None
    climber_name: str | None


class OddsService(Service):
    def build_climb_scenario(self, caller: Caller, request: OddsRequest) -> Scenario:
        """Return the running climb in its current state, or a new one if `request` changes any part of it."""
        if request.climb_id is not None:
            self._services.climbs.get_latest(caller, ClimbReference(request.climb_id))  # rejects another climb's id
        running, ruleset_key = self._find_visible_climb(caller, request), request.config.ruleset_key
        if request.config.specifies_route:
            scene = self._build_scene(caller, request, running)
        elif not running:
            raise UserError("There is no climb here. Give a height or a route to ask about any wall.")
        elif running.climbers and not request.climber_name and request.piton_every is None:
            if ruleset_key:
                return Scenario(reset_climb(running, ruleset_key))
            return Scenario(running, self._services.climbs.find_running(caller))
        else:
            scene = Scene(running.route, ruleset_key or running.rules, running.options)
        last_party = () if running or request.climber_name else self._services.party.find_last_party(caller)
        profiles = self._list_profiles(caller, request.climber_name, running.climbers if running else last_party)
        climb = build_scenario(replace(scene, party=_build_party(profiles, request.piton_every)))
        return Scenario(climb, uses_last_party=bool(last_party))

    def build_fall_scenario(self, caller: Caller, request: FallRequest) -> tuple[Ruleset, AttemptContext]:
        """Return the ruleset and context of a single fall by the named climber, the active one or a default one."""
        ruleset, default_options = self._services.climbs.get_rules(caller, request.ruleset_key)
        if request.climber_name:
            profile = self._services.climbers.get_profile(caller, request.climber_name)
        else:
            active = self._services.climbers.find_active(caller)
            profile = active.profile if active else Profile("")
        options = parse_options({"falls": request.fall_style}, default_options)
        return ruleset, AttemptContext(profile, ClimberCondition(profile.exhaustion), Pitch(1), options)

    def _find_visible_climb(self, caller: Caller, request: OddsRequest) -> Climb | None:
        """Return the running climb. Its hidden pitches are revealed to a GM who has no climber and asks privately."""
        if not (record := self._services.climbs.find_running(caller)):
            return None
        climb = record.climb
        can_see_hidden = request.is_private and caller.is_gm(climb) and not caller.list_own_climbers(climb)
        return replace(climb, route=climb.route.reveal_hidden()) if can_see_hidden else climb

    def _build_scene(self, caller: Caller, request: OddsRequest, running: Climb | None) -> Scene:
        defaults = running or self._services.settings.get_settings(caller.scope_id)
        config, saved_route = build_climb_config(self._services.routes, caller, request.config, defaults)
        if not request.compares_rulesets:
            validate_options_apply(request.config, config)
        can_see_hidden = request.is_private and saved_route and not saved_route.is_restricted
        return Scene(config.route.reveal_hidden() if can_see_hidden else config.route, config.rules, config.options)

    def _list_profiles(self, caller: Caller, name: str | None, party: tuple[Climber, ...]) -> tuple[Profile, ...]:
        """Return the first that exists of: the climber `name`, `party`, the active one, the presets."""
        if name:
            return (self._services.climbers.get_profile(caller, name),)
        if party:
            return tuple(climber.profile for climber in party)
        active = self._services.climbers.find_active(caller)
        return (active.profile,) if active else load_preset_party()


def _build_party(profiles: tuple[Profile, ...], piton_every: str | None) -> tuple[PartyMember, ...]:
    """Return a member for each of `profiles`, and a belayer for each if `piton_every` is given."""
    if piton_every is None:
        return tuple(PartyMember(profile) for profile in profiles)
    if len(profiles) > limits.MAX_CLIMBERS_PER_CLIMB // 2:
        raise UserError("That is too many climbers to give each a belayer. Name one climber.")
    belayers = (PartyMember(Profile(f"{profile.name}'s belayer"), belays=profile.name) for profile in profiles)
    return (*(PartyMember(profile, parse_number("piton_every", piton_every)) for profile in profiles), *belayers)
