"""`/roll` and `/fall`, which need no climb."""

from functools import partial

from discord import app_commands

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.base import PitonCog
from bot.cogs.command_options import Length, describe_private, parse_ruleset_option
from bot.formatting.dice_notation import format_roll
from bot.formatting.odds import format_single_fall
from bot.parsing.fields import parse_number
from bot.services.odds import FallRequest
from bot.views.components import build_message
from bot.workers import jobs
from bot.workers.pool import JobKind
from rules import damage
from rules.notation.evaluator import evaluate_command
from rules.options import FallStyle


class DiceCog(PitonCog):
    @slash_command("roll")
    @describe_private
    @app_commands.describe(dice="Such as 1d20+5, 4d6kh3, 3d6!, 1d20 adv or 6#4d6kh3, with a label if you like")
    async def roll_dice(self, interaction: Interaction, dice: str, private: bool = False) -> None:
        """Roll dice"""
        result = evaluate_command(dice, self.services.dice)
        await responses.send_message(interaction, build_message(format_roll(result)), ephemeral=private)

    @slash_command("fall")
    @describe_private
    async def roll_fall(
        self,
        interaction: Interaction,
        feet: Length,
        falls: FallStyle | None = None,
        rules: autocomplete.RulesetName | None = None,
        climber: autocomplete.SavedOrPresetClimber | None = None,
        private: bool = False,
    ) -> None:
        """Roll a fall on its own, with its odds. No one is really hurt

        Args:
            feet: How far, up to 5,000 ft. Metres work too: 9 m
            falls: How falls do harm, if not as this table has it
            rules: The edition, if not the one in play
            climber: Who falls, if not your active climber
        """
        distance = parse_number("feet", feet)
        request = FallRequest(parse_ruleset_option(rules), falls, climber)
        ruleset, context = self.services.odds.build_fall_scenario(get_caller(interaction), request)
        job = partial(jobs.build_fall_report, ruleset.key, context, distance)
        odds = await self.run_job(interaction, job, JobKind.LIGHT, ephemeral=private)
        landing = damage.roll_landing(ruleset, context, context.profile.hp_left, distance, self.services.dice)
        text = format_single_fall(landing, odds, damage.get_fall_style(ruleset, context.options))
        await responses.send_message(interaction, build_message(text), ephemeral=private)
