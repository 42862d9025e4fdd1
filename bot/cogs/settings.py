"""`/settings`."""

from typing import Annotated, Literal, TypeAlias

import discord
from discord import app_commands

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.base import PitonCog
from bot.cogs.command_options import collect_given, describe_rule_options, parse_ruleset_option
from bot.formatting.rulesets import format_settings
from bot.parsing.house_rules import parse_house_rules_file
from bot.services.settings import SettingsRequest, require_settings_permission
from bot.views.components import build_container, build_message
from rules.options import CaughtFalls, CheckFrequency, ExhaustionTable, FallStyle
from rules.ruleset_spec import SPEC_RANGES
from rules.rulesets import get_ruleset


def _build_range(key: str) -> object:
    minimum, maximum = SPEC_RANGES[key]
    return app_commands.Range[int, minimum, maximum]


FallDie: TypeAlias = Annotated[int, _build_range("fall_die")]
FallMargin: TypeAlias = Annotated[int, _build_range("fall_margin")]
RopeSaveDc: TypeAlias = Annotated[int, _build_range("rope_save_dc")]


class SettingsCog(PitonCog):
    @slash_command("settings")
    @app_commands.default_permissions(manage_guild=True)
    @describe_rule_options
    @app_commands.describe(
        rules="The edition for new climbs",
        gm_role="Its holders are GMs of every climb",
        no_gm_role="True clears the GM role",
        typed_dice="True lets players type in the dice that they rolled",
        dexterity_bar="False lets anyone try any wall, whatever their Dexterity (Them Bones)",
        fall_die="Sides of a fall's dice, normally 6",
        fall_margin="The miss that is a fall, normally 5 (d20 rules)",
        rope_save_dc="The first companion's save on a rope team, normally 15",
        house_rules="A house-rule file in TOML, which replaces the current house rules",
        no_house_rules="True clears the house rules",
    )
    async def update_settings(
        self,
        interaction: Interaction,
        rules: autocomplete.RulesetName | None = None,
        gm_role: discord.Role | None = None,
        no_gm_role: bool = False,
        exhaustion: ExhaustionTable | None = None,
        falls: Literal["default", FallStyle] | None = None,
        caught_falls: CaughtFalls | None = None,
        checks: Literal["default", CheckFrequency] | None = None,
        typed_dice: bool | None = None,
        dexterity_bar: bool | None = None,
        fall_die: FallDie | None = None,
        fall_margin: FallMargin | None = None,
        rope_save_dc: RopeSaveDc | None = None,
        house_rules: discord.Attachment | None = None,
        no_house_rules: bool = False,
    ) -> None:
        """See or change this server's rules and GM role. Running climbs keep theirs"""
        caller = get_caller(interaction)
        require_settings_permission(caller)  # before the download
        spec = await self.parse_attachment(interaction, house_rules, parse_house_rules_file) if house_rules else None
        request = SettingsRequest(
            ruleset_key=parse_ruleset_option(rules),
            rule_options=collect_given(exhaustion=exhaustion, falls=falls, caught_falls=caught_falls, checks=checks),
            gm_role_id=gm_role.id if gm_role else None,
            clears_gm_role=no_gm_role,
            typed_dice=typed_dice,
            house_rules=spec,
            spec_overrides=collect_given(
                dexterity_bar=dexterity_bar, fall_die=fall_die, fall_margin=fall_margin, rope_save_dc=rope_save_dc
            ),
            clears_house_rules=no_house_rules,
        )
        settings, has_changed = await self.services.settings.update_settings(caller, request)
        ruleset = get_ruleset(settings.rules, settings.options)
        container = build_container(
            format_settings(ruleset, settings.options, settings.gm_role, typed_dice=settings.typed_dice)
        )
        await responses.send_message(
            interaction, build_message("Saved." if has_changed else None, container), ephemeral=True
        )
