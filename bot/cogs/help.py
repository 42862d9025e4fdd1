"""`/help` and `/rules`."""

from typing import Literal

from discord import app_commands

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.component_router import component_handler
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.base import PitonCog
from bot.cogs.command_options import parse_ruleset_option
from bot.formatting.rulesets import format_rules
from bot.views.component_ids import ComponentName
from bot.views.components import build_container, build_message
from bot.views.help import build_help_page


class HelpCog(PitonCog):
    @slash_command("help")
    @app_commands.describe(page="For players, unless you choose")
    async def show_help(self, interaction: Interaction, page: Literal["players", "gms"] = "players") -> None:
        """How to climb, and how to run a climb"""
        message = build_help_page(interaction.client.command_ids, for_gms=page == "gms")
        await responses.send_message(interaction, message, ephemeral=True)

    @component_handler(ComponentName.HELP)
    async def handle_help_button(self, interaction: Interaction, for_gms: int) -> None:
        await responses.edit_message(
            interaction, build_help_page(interaction.client.command_ids, for_gms=bool(for_gms))
        )

    @slash_command("rules")
    @app_commands.describe(rules="An edition, if not the one in play")
    async def show_rules(self, interaction: Interaction, rules: autocomplete.RulesetName | None = None) -> None:
        """The rules in play, in one screen"""
        ruleset, options = self.services.climbs.get_rules(get_caller(interaction), parse_ruleset_option(rules))
        message = build_message(build_container(format_rules(ruleset, options)))
        await responses.send_message(interaction, message, ephemeral=True)
