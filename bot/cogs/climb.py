"""The `/climb` command group."""

from discord.ext import commands

from bot.cogs.climb_actions import ClimbActionsCog
from bot.cogs.climb_reports import ClimbReportsCog
from bot.cogs.climb_rounds import ClimbRoundsCog
from bot.cogs.climb_start import ClimbStartCog


class ClimbCog(
    ClimbReportsCog,
    ClimbActionsCog,
    ClimbRoundsCog,
    ClimbStartCog,
    commands.GroupCog,
    group_name="climb",
    group_description="Climb a wall",
):
    """Collects the commands of its base classes in one `app_commands.Group`, which has Discord's maximum of 25."""
