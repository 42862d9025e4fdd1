"""The numeric types, descriptions and parsers of options that slash commands share."""

from collections.abc import Callable
from typing import Annotated, TypeAlias, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Range

from bot.parsing.fields import parse_rules
from rules.errors import UserError
from rules.limits import MAX_PITCHES, RANGES

T = TypeVar("T")


def _build_range(key: str) -> object:
    """Return the `Range` of `RANGES[key]`, which Discord enforces. The parsers and the engine check it too."""
    minimum, maximum = RANGES[key]
    return Range[int, minimum, maximum]


AbilityScore: TypeAlias = Annotated[int, _build_range("str")]
Dc: TypeAlias = Annotated[int, _build_range("dc")]
Exhaustion: TypeAlias = Annotated[int, _build_range("exhaustion")]
Hours: TypeAlias = Annotated[int, _build_range("hours")]
Length: TypeAlias = str  # in feet or metres, such as "30" or "4,5 m", for `parse_number`
Level: TypeAlias = Annotated[int, _build_range("level")]
Load: TypeAlias = Annotated[int, _build_range("load")]
MaxHp: TypeAlias = Annotated[int, _build_range("hp")]
PitchNumber: TypeAlias = Range[int, 1, MAX_PITCHES]
PitonCount: TypeAlias = Annotated[int, _build_range("pitons")]
RoundCount: TypeAlias = Annotated[int, _build_range("rounds")]


def share_descriptions(**descriptions: str) -> Callable[[T], T]:
    """Return `app_commands.describe` for reuse: its own decorator keeps one dict, which later decorators mutate."""
    return lambda callback: app_commands.describe(**descriptions)(callback)


describe_private = share_descriptions(private="Show only you")
describe_wall = share_descriptions(
    height="Feet up to 5,000, or metres as 30 m",
    dc="The wall's DC, in place of its surface's",
    surface="What the wall is like",
    condition="Dry, damp or slippery",
    route="A prepared route, in place of a single wall",
    direction="Up, unless you choose",
    drop="Air below the foot, in feet or as 9 m",
)
describe_scores = share_descriptions(
    strength="Strength score", dex="Dexterity score", con="Constitution score", hp="Hit point maximum", level="Level"
)
describe_rule_options = share_descriptions(
    exhaustion="Which 5e exhaustion table",
    falls="How falls do harm",
    caught_falls="A caught fall's d4s: the falls table, or one for each 10 ft",
    checks="How often the percentile editions check",
)


def collect_given(**options: object) -> dict[str, object]:
    """Return the `options` that have a value, for a parser that also reads the same keys from files."""
    return {key: value for key, value in options.items() if value is not None}


def parse_ruleset_option(rules: str | None) -> str | None:
    """Return the ruleset key that the option `rules` names, or None if it is not given."""
    return parse_rules(rules) if rules else None


def get_gm_id(user: discord.User) -> int:
    """Return the id of `user`. Raise `UserError` if it is a bot."""
    if user.bot:
        raise UserError(f"{user.name} is a bot, and cannot be the GM. Name a person.")
    return user.id
