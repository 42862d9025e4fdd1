"""Types of string options that have autocomplete. Discord does not restrict a value to the suggestions."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any, TypeAlias, get_args

import discord
from discord import app_commands
from discord.app_commands import Choice

from bot.client.bot import Interaction, get_caller
from bot.formatting.actions import ACTION_VARIANTS
from bot.formatting.profiles import list_editable_fields
from bot.formatting.routes import SURFACE_DESCRIPTIONS, format_difficulty, format_route_title
from bot.formatting.text import strip_markdown
from bot.parsing.fields import parse_rules
from bot.presets import load_preset_climbers
from bot.services.hazard_requests import ALL_CLIMBERS, list_visible_hazards
from bot.storage.climbs import ClimbRecord
from rules import profile, route
from rules.effects import NAMED_EFFECTS
from rules.errors import UserError
from rules.route import Pitch
from rules.rulesets import RULESETS
from rules.rulesets.base import Ruleset

MAX_CHOICES = 25
MAX_CHOICE_LENGTH = 100

# Each suggestion is a value, or a label and a value.
SuggestionSource = Callable[[Interaction], Iterable[str | tuple[str, str]]]


class AutocompleteTransformer(app_commands.Transformer[Any]):
    """A string option with the suggestions of `list_suggestions`.

    After a paste or a channel switch, a client sends a suggestion's label in place of its value. Unless the option's
    parser accepts the labels, pass `parse_label`, which returns the value for a label and any other text unchanged.
    It cannot consult the current suggestions, because the label may come from another channel or an earlier day.
    """

    def __init__(self, list_suggestions: SuggestionSource, parse_label: Callable[[str], str] = str) -> None:
        self._list_suggestions, self._parse_label = list_suggestions, parse_label

    async def transform(self, _interaction: discord.Interaction, value: str, /) -> str:
        return self._parse_label(value)

    async def autocomplete(
        self, interaction: Interaction, value: int | float | str, /
    ) -> list[Choice[int | float | str]]:
        pairs = ((item, item) if isinstance(item, str) else item for item in self._list_suggestions(interaction))
        query = str(value).strip().casefold()
        matches = [(label, key) for label, key in pairs if query in label.casefold() or query in key.casefold()]
        return [Choice(name=label, value=key) for label, key in matches[:MAX_CHOICES]]


def _list_party_names(interaction: Interaction) -> list[str]:
    record = interaction.client.services.climbs.find_running(get_caller(interaction))
    return [climber.name for climber in record.climb.climbers] if record else []


def _list_controlled_names(interaction: Interaction) -> list[str]:
    caller = get_caller(interaction)
    record = interaction.client.services.climbs.find_running(caller)
    return [climber.name for climber in caller.list_controlled_climbers(record.climb)] if record else []


def _list_hit_targets(interaction: Interaction) -> list[str]:
    """Return "all" and each name, or after a comma, the names typed so far followed by each other name."""
    typed, comma, _ = (interaction.namespace.climber or "").rpartition(",")
    names = _list_party_names(interaction)
    if not comma:
        return [*names, ALL_CLIMBERS]
    typed_names = {name.strip().casefold() for name in typed.split(",")}
    name_lists = (f"{typed}, {name}" for name in names if name.casefold() not in typed_names)
    return [name_list for name_list in name_lists if len(name_list) <= MAX_CHOICE_LENGTH]


def _list_effect_names(interaction: Interaction) -> list[str]:
    return [effect.name for effect in NAMED_EFFECTS if effect.kind in _get_ruleset(interaction).effect_kinds]


def _list_active_effect_names(interaction: Interaction) -> Iterable[str]:
    caller = get_caller(interaction)
    record = interaction.client.services.climbs.find_running(caller)
    climbers = caller.list_controlled_climbers(record.climb) if record else []
    return dict.fromkeys(effect.name for climber in climbers for effect in climber.condition.effects)


def _list_hazard_names(interaction: Interaction) -> Iterable[str]:
    caller = get_caller(interaction)
    record = interaction.client.services.climbs.find_running(caller)
    return dict.fromkeys(hazard.name for _, hazard in list_visible_hazards(caller, record.climb)) if record else []


def _list_saved_names(interaction: Interaction) -> list[str]:
    return [saved.profile.name for saved in interaction.client.services.climbers.list_saved(get_caller(interaction))]


def _list_saved_and_preset_names(interaction: Interaction) -> Iterable[str]:
    return dict.fromkeys((*_list_saved_names(interaction), *(preset.name for preset in load_preset_climbers())))


def _list_profile_fields(interaction: Interaction) -> list[str]:
    return list_editable_fields(_get_ruleset(interaction))


def _get_ruleset(interaction: Interaction) -> Ruleset:
    """Return the ruleset in the command's `rules` option so far, or else the one in effect."""
    ruleset_key = None
    with suppress(UserError):
        ruleset_key = parse_rules(interaction.namespace.rules or "")
    ruleset, _ = interaction.client.services.climbs.get_rules(get_caller(interaction), ruleset_key)
    return ruleset


def _list_route_names(interaction: Interaction) -> list[str]:
    return interaction.client.services.routes.list_names(get_caller(interaction))


def _list_surfaces(interaction: Interaction) -> list[tuple[str, str]]:
    ruleset = _get_ruleset(interaction)
    return [
        (f"{format_difficulty(Pitch(1, key), ruleset)} · {description}", key)
        for key, description in SURFACE_DESCRIPTIONS.items()
    ]


def _parse_surface_label(text: str) -> str:
    return next((key for key, description in SURFACE_DESCRIPTIONS.items() if text.endswith(f" · {description}")), text)


def _list_rulesets(_: Interaction) -> list[tuple[str, str]]:
    return [(ruleset.title, key) for key, ruleset in RULESETS.items()]


def _list_action_variants(_: Interaction) -> list[tuple[str, str]]:
    return [(variant.label, variant.id) for variant in ACTION_VARIANTS]


def _list_recent_climbs(interaction: Interaction) -> list[tuple[str, str]]:
    records = interaction.client.services.climbs.list_recent(get_caller(interaction), MAX_CHOICES)
    return [(_format_climb_label(record), str(record.id)) for record in records]


def _format_climb_label(record: ClimbRecord) -> str:
    updated_at = datetime.fromtimestamp(record.updated_at, UTC)
    return f"{strip_markdown(format_route_title(record.climb.route))} · {updated_at:%d %b %Y} · no. {record.id}"


def _parse_climb_label(text: str) -> str:
    return match[1] if (match := re.search(r" · no\. (\d+)$", text)) else text


PartyClimber: TypeAlias = Annotated[str, AutocompleteTransformer(_list_party_names)]
ControlledClimber: TypeAlias = Annotated[str, AutocompleteTransformer(_list_controlled_names)]
HitTargets: TypeAlias = Annotated[str, AutocompleteTransformer(_list_hit_targets)]
EffectName: TypeAlias = Annotated[str, AutocompleteTransformer(_list_effect_names)]
ActiveEffectName: TypeAlias = Annotated[str, AutocompleteTransformer(_list_active_effect_names)]
HazardName: TypeAlias = Annotated[str, AutocompleteTransformer(_list_hazard_names)]
SavedClimber: TypeAlias = Annotated[str, AutocompleteTransformer(_list_saved_names)]
SavedOrPresetClimber: TypeAlias = Annotated[str, AutocompleteTransformer(_list_saved_and_preset_names)]
RouteName: TypeAlias = Annotated[str, AutocompleteTransformer(_list_route_names)]
RecentClimb: TypeAlias = Annotated[str, AutocompleteTransformer(_list_recent_climbs, _parse_climb_label)]
ActionVariantId: TypeAlias = Annotated[str, AutocompleteTransformer(_list_action_variants)]
ProfileField: TypeAlias = Annotated[str, AutocompleteTransformer(_list_profile_fields)]
RulesetName: TypeAlias = Annotated[str, AutocompleteTransformer(_list_rulesets)]
Surface: TypeAlias = Annotated[str, AutocompleteTransformer(_list_surfaces, _parse_surface_label)]
Wetness: TypeAlias = Annotated[str, AutocompleteTransformer(lambda _: get_args(route.Wetness))]
Armor: TypeAlias = Annotated[str, AutocompleteTransformer(lambda _: get_args(profile.Armor))]
Race: TypeAlias = Annotated[str, AutocompleteTransformer(lambda _: get_args(profile.Race))]
