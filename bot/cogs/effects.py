"""The `/effect` commands."""

from typing import Literal

from discord import app_commands
from discord.ext import commands

from bot.client.bot import Interaction
from bot.client.error_handling import slash_command
from bot.cogs.autocomplete import ActiveEffectName, ControlledClimber, EffectName, PartyClimber
from bot.cogs.base import PitonCog
from bot.parsing.effects import parse_effect
from bot.services.effect_requests import AddEffectRequest, RemoveEffectRequest


class EffectsCog(
    PitonCog, commands.GroupCog, group_name="effect", group_description="Spells, potions and gear on this climb"
):
    @slash_command("add")
    @app_commands.describe(
        effect="Spider Climb, Guidance, Rage and so on",
        climber="Who gets it; your own climber unless you choose",
        duration="How long it lasts, if not as usual",
    )
    async def add_effect(
        self,
        interaction: Interaction,
        effect: EffectName,
        climber: PartyClimber | None = None,
        duration: Literal["next roll", "until removed"] | None = None,
    ) -> None:
        """Put a spell, a potion or gear on any climber"""
        once = None if duration is None else duration == "next roll"
        await self.apply_action(interaction, AddEffectRequest(parse_effect(effect, once=once), climber))

    @slash_command("remove")
    @app_commands.describe(effect="Which effect", climber="Which of your climbers; the GM may name anyone")
    async def remove_effect(
        self, interaction: Interaction, effect: ActiveEffectName, climber: ControlledClimber | None = None
    ) -> None:
        """End an effect"""
        await self.apply_action(interaction, RemoveEffectRequest(effect, climber))
