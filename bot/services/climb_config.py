"""Builds a `ClimbConfig` from command options, for starting a climb and for calculating its odds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from bot.formatting.text import format_list
from bot.parsing.fields import parse_direction, parse_number, parse_options, parse_pitch
from bot.services.drafts import ClimbConfig
from bot.services.permissions import Caller
from bot.services.routes import RouteRecord, RouteService
from bot.storage.settings import ScopeSettings
from rules.base import replace
from rules.engine.queries import is_roped
from rules.errors import UserError
from rules.route import Direction, Pitch, Route
from rules.rulesets import get_ruleset
from rules.rulesets.base import Ruleset
from rules.scene import Scene
from rules.state import Climb

DEFAULT_HEIGHT = 60


class WallOptions(NamedTuple):
    """The options that describe a route of one pitch. None means that the user gave no value."""

    height: int | str | None = None
    dc: int | None = None
    surface: str | None = None
    condition: str | None = None
    direction: Direction | None = None
    drop: int | str | None = None

    def list_given_names(self) -> list[str]:
        return [name for name, value in self._asdict().items() if value is not None]

    def build_route(self) -> Route:
        height = DEFAULT_HEIGHT if self.height is None else self.height
        pitch = parse_pitch({"height": height, "dc": self.dc, "surface": self.surface, "condition": self.condition})
        return Route(
            (pitch,), direction=parse_direction(self.direction or "up"), drop=parse_number("drop", self.drop or 0)
        )


@dataclass(frozen=True)
class ConfigRequest:
    wall: WallOptions
    route_name: str | None = None
    ruleset_key: str | None = None
    rule_options: Mapping[str, object] = field(default_factory=dict)

    @property
    def specifies_route(self) -> bool:
        return bool(self.route_name or self.wall.list_given_names())


def build_climb_config(
    routes: RouteService, caller: Caller, request: ConfigRequest, defaults: ScopeSettings | Climb
) -> tuple[ClimbConfig, RouteRecord | None]:
    """Return the configuration and the named route. `request` overrides that route, which overrides `defaults`."""
    saved = routes.get_by_name(caller, request.route_name) if request.route_name else None
    if saved and (conflicts := request.wall.list_given_names()):
        raise UserError(f"A route has its own pitches, so leave out {format_list(conflicts)}, or leave out route.")
    scene = saved.scene if saved else Scene()
    route_options = {key: value for key, value in msgspec.structs.asdict(scene.options).items() if value is not None}
    config = ClimbConfig(
        route=saved.route if saved else request.wall.build_route(),
        rules=request.ruleset_key or scene.rules or defaults.rules,
        options=parse_options(request.rule_options, replace(defaults.options, **route_options)),
        gm=caller.user_id,
        route_id=saved.id if saved else None,
    )
    return config, saved


def validate_options_apply(request: ConfigRequest, config: ClimbConfig) -> None:
    """Raise `UserError` if `request` has an option that the ruleset of `config` would ignore."""
    ruleset = get_ruleset(config.rules, config.options)
    for option in ("exhaustion", "checks"):
        if option in request.rule_options and option not in ruleset.options:
            raise UserError(f"{ruleset.title} would ignore the {option} option. Leave it out, or pick other rules.")
    if request.wall.dc is not None:
        validate_dc_applies(config.route, ruleset, config.route.pitches[0])


def validate_dc_applies(route: Route, ruleset: Ruleset, pitch: Pitch) -> None:
    """Raise `UserError` if `ruleset` would ignore the DC of `pitch`."""
    if not ruleset.uses_dc:
        raise UserError(f"{ruleset.title} has no DCs, so dc would be ignored. Give a surface instead.")
    if pitch.surface == "ladder" or is_roped(route, ruleset, pitch):
        reason = "A ladder needs no roll" if pitch.surface == "ladder" else "The rope sets the difficulty here"
        raise UserError(f"{reason}, so dc would be ignored. Leave it out.")
