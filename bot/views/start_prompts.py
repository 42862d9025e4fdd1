"""The prompts of `/climb start`."""

from typing import get_args

from discord import SelectOption

from bot.formatting.routes import SURFACE_DESCRIPTIONS, format_difficulty, format_route_outline, format_route_title
from bot.formatting.text import format_feet
from bot.presets import load_preset_routes
from bot.services.climb_start import ConfirmationRequired, SurfaceRequired
from bot.views.component_ids import ComponentName
from bot.views.components import Message, build_confirmation, build_message, build_select
from rules.base import replace
from rules.route import Surface
from rules.rulesets import get_ruleset


def build_surface_prompt(prompt: SurfaceRequired) -> Message:
    route, ruleset = prompt.config.route, get_ruleset(prompt.config.rules, prompt.config.options)
    surface_options = [
        SelectOption(
            label=format_difficulty(replace(route.pitches[0], surface=surface), ruleset),
            value=surface,
            description=SURFACE_DESCRIPTIONS[surface],
        )
        for surface in get_args(Surface)
    ]
    preset_options = [
        SelectOption(label=name, value=name, description=format_route_outline(scene.route))
        for name, scene in load_preset_routes().items()
        if scene.route and prompt.offers_presets
    ]
    alternative = " Or take a ready-made route." if prompt.offers_presets else ""
    return build_message(
        f"**What is the {format_feet(route.length)} wall like?**{alternative}",
        build_select("Its surface…", surface_options, ComponentName.SURFACE_SELECT, prompt.draft_id),
        build_select("Ready-made routes…", preset_options, ComponentName.PRESET_ROUTE_SELECT, prompt.draft_id),
    )


def build_replacement_prompt(prompt: ConfirmationRequired) -> Message:
    climb = prompt.running.climb
    title = format_route_title(climb.route)
    question = f"**{title}** is still open here, in round {climb.rounds + 1}. End it and start yours?"
    return build_confirmation(
        question, "End it and start", ComponentName.REPLACE_CLIMB, prompt.draft_id, prompt.running.id
    )
