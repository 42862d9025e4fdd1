"""The `/gm` commands. `ClimbService` authorizes each one."""

from functools import partial
from typing import Literal

import discord
from discord import app_commands
from discord.ext import commands

from bot.client.bot import Interaction
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.autocomplete import PartyClimber
from bot.cogs.base import PitonCog
from bot.cogs.command_options import (
    AbilityScore,
    Dc,
    Exhaustion,
    Hours,
    Length,
    Level,
    Load,
    MaxHp,
    PitchNumber,
    PitonCount,
    collect_given,
    describe_scores,
    get_gm_id,
    share_descriptions,
)
from bot.parsing.aliases import ARMORS
from bot.parsing.dice_options import parse_bonus, parse_hit
from bot.parsing.hazards import EXAMPLE_HAZARD_LINE, parse_hazard_line
from bot.parsing.values import parse_length
from bot.services.action_requests import ClimberRequest, GmActRequest, NpcRequest, PitchChangeRequest
from bot.services.hazard_requests import AddHazardRequest, HitRequest, StopHazardRequest
from rules import actions
from rules.errors import UserError
from rules.route import Ledge

describe_climber = share_descriptions(climber="Which climber")


class GmCog(PitonCog, commands.GroupCog, group_name="gm", group_description="Overrule a climb, as its GM"):
    @slash_command("act")
    @describe_climber
    @app_commands.describe(move="What they do", other="With whom, for a move that takes two")
    async def act_for_climber(
        self,
        interaction: Interaction,
        climber: PartyClimber,
        move: autocomplete.ActionVariantId,
        other: PartyClimber | None = None,
    ) -> None:
        """Act for any climber"""
        await self.apply_action(interaction, GmActRequest(move, climber, other))

    @slash_command("npc")
    @describe_scores
    @app_commands.rename(strength="str")
    @app_commands.describe(
        name="What to call them",
        like="Copy one of your climbers or a ready-made one",
        thief="Whether they are a thief",
        armor="What they wear",
    )
    async def add_npc(
        self,
        interaction: Interaction,
        name: str,
        like: autocomplete.SavedOrPresetClimber | None = None,
        strength: AbilityScore | None = None,
        dex: AbilityScore | None = None,
        con: AbilityScore | None = None,
        hp: MaxHp | None = None,
        level: Level | None = None,
        thief: bool | None = None,
        armor: autocomplete.Armor | None = None,
    ) -> None:
        """Add a climber that you control"""
        fields = collect_given(name=name, str=strength, dex=dex, con=con, hp=hp, level=level, thief=thief, armor=armor)
        await self.apply_action(interaction, NpcRequest(fields, like))

    @slash_command("remove")
    @describe_climber
    async def remove_climber(self, interaction: Interaction, climber: PartyClimber) -> None:
        """Take someone off the climb"""
        await self.apply_action(interaction, ClimberRequest(actions.Remove, climber))

    @slash_command("hit")
    async def hit_climbers(
        self,
        interaction: Interaction,
        climber: autocomplete.HitTargets,
        damage: str,
        save: str | None = None,
        half: bool = False,
        saves: bool = True,
    ) -> None:
        """Damage one climber or several, as with a volley of arrows

        Args:
            climber: A name or number, several with commas, or all
            damage: A number or any roll, such as 2d6+2 piercing
            save: A save that avoids it, such as dex 13
            half: A successful save takes half the damage
            saves: False skips the saves to hold on
        """
        await self.apply_action(interaction, HitRequest(climber, parse_hit(damage, save, half=half, dislodge=saves)))

    @slash_command("hazard")
    @app_commands.describe(
        add=f"Such as {EXAMPLE_HAZARD_LINE}",
        stop="The name of a hazard to stop",
        pitch="Which pitch; the one that the party is on, unless you choose",
    )
    async def change_hazard(
        self,
        interaction: Interaction,
        add: str | None = None,
        stop: autocomplete.HazardName | None = None,
        pitch: PitchNumber | None = None,
    ) -> None:
        """Add or stop a hazard that strikes by itself, such as rockfall or archers"""
        if add and not stop:
            await self.apply_action(interaction, AddHazardRequest(parse_hazard_line(add), pitch))
        elif stop and not add:
            await self.apply_action(interaction, StopHazardRequest(stop, pitch))
        else:
            raise UserError(f"Give either add or stop. A hazard to add looks like this: {EXAMPLE_HAZARD_LINE}")

    @slash_command("grant")
    @describe_climber
    @app_commands.describe(
        edge="Roll two dice and keep one. Stacks with earlier grants; give no edge and no bonus to clear them",
        bonus="Such as -2 or 1d4. Added to the roll, or to a roll-under chance. Stacks with earlier grants",
    )
    async def grant_modifier(
        self,
        interaction: Interaction,
        climber: PartyClimber,
        edge: Literal["advantage", "disadvantage"] | None = None,
        bonus: str | None = None,
    ) -> None:
        """Give advantage, disadvantage or a bonus on a climber's next roll"""
        advantage = {"advantage": 1, "disadvantage": -1, None: 0}[edge]
        constant, bonus_dice = parse_bonus(bonus or "0")
        build = partial(actions.Grant, advantage=advantage, bonus=constant, bonus_dice=bonus_dice)
        await self.apply_action(interaction, ClimberRequest(build, climber))

    @slash_command("set")
    @describe_climber
    async def adjust_climber(
        self,
        interaction: Interaction,
        climber: PartyClimber,
        height: Length | None = None,  # the ranges of height, hp and along depend on the climb
        hp: int | None = None,
        exhaustion: Exhaustion | None = None,
        pitons: PitonCount | None = None,
        along: Length | None = None,
        armor: autocomplete.Armor | None = None,
        load: Load | None = None,
    ) -> None:
        """Set a climber's height, hit points, exhaustion or gear

        Args:
            height: Feet above the foot, or metres as 9 m
            hp: Hit points now
            exhaustion: 0 to 6
            pitons: Left in the pack
            along: Feet from the route's start, for a traverse
            armor: What they wear now, for this climb only
            load: 0 (light) to 3, for this climb only
        """
        build = partial(
            actions.Adjust,
            height=None if height is None else parse_length("height", height),
            hp=hp,
            exhaustion=exhaustion,
            pitons=pitons,
            along=None if along is None else parse_length("along", along),
            armor=ARMORS.parse_value("armor", armor) if armor else None,
            load=load,
        )
        await self.apply_action(interaction, ClimberRequest(build, climber))

    @slash_command("soften")
    @describe_climber
    @app_commands.describe(damage="Cancel it, as Feather Fall does, or halve it")
    async def reduce_fall_damage(
        self, interaction: Interaction, climber: PartyClimber, damage: Literal["cancel", "halve"] = "cancel"
    ) -> None:
        """Cancel or halve the damage of a climber's last fall"""
        build = partial(actions.ReduceFallDamage, cancel=damage == "cancel")
        await self.apply_action(interaction, ClimberRequest(build, climber))

    @slash_command("waive")
    @describe_climber
    async def waive_bar(self, interaction: Interaction, climber: PartyClimber) -> None:
        """Let a climber try walls that their Dexterity bars"""
        await self.apply_action(interaction, ClimberRequest(actions.Waive, climber))

    @slash_command("allow")
    @describe_climber
    async def allow_retry(self, interaction: Interaction, climber: PartyClimber) -> None:
        """Allow another try to a climber whose failed check left them stuck"""
        await self.apply_action(interaction, ClimberRequest(actions.AllowRetry, climber))

    @slash_command("restore")
    @describe_climber
    async def restore_reactions(self, interaction: Interaction, climber: PartyClimber) -> None:
        """Give a climber back the Feather Fall or reroll that they have used"""
        await self.apply_action(interaction, ClimberRequest(actions.RestoreReactions, climber))

    @slash_command("pitch")
    async def change_pitch(
        self,
        interaction: Interaction,
        number: PitchNumber | None = None,
        surface: autocomplete.Surface | None = None,
        condition: autocomplete.Wetness | None = None,
        dc: Dc | None = None,
        ledge: Ledge | None = None,
        height: Length | None = None,
        rope: bool | None = None,
        hidden: bool | None = None,
    ) -> None:
        """Change a pitch mid-climb, or fix a rope on it

        Args:
            number: Which pitch, counting from the start
            surface: What it is like now
            condition: Dry, damp or slippery
            dc: Its DC, in place of its surface's
            ledge: What is at its far end
            height: Its length in feet, or in metres as 30 m
            rope: Fix a rope on it, or take one away
            hidden: False reveals it
        """
        fields = collect_given(surface=surface, condition=condition, dc=dc, ledge=ledge, height=height, hidden=hidden)
        await self.apply_action(interaction, PitchChangeRequest(number, fields, rope))

    @slash_command("rests")
    @app_commands.describe(allowed="False leaves no time to rest")
    async def set_rests(self, interaction: Interaction, allowed: bool) -> None:
        """Turn rests off or on"""
        await self.apply_action(interaction, actions.SetRests(allowed))

    @slash_command("auto")
    @app_commands.describe(
        on="True closes each round once every player has acted",
        hours="After this long, a round closes without the players who have not acted",
    )
    async def set_auto(self, interaction: Interaction, on: bool, hours: Hours = 0) -> None:
        """Have rounds close themselves, for solo play and play-by-post"""
        await self.apply_action(interaction, actions.SetAuto(on, hours))

    @slash_command("dice")
    @app_commands.describe(allowed="True lets players type the dice that they roll at the table")
    async def set_typed_dice(self, interaction: Interaction, allowed: bool) -> None:
        """Allow physical dice on this climb, or stop allowing them"""
        await self.apply_action(interaction, actions.SetTypedDice(allowed))

    @slash_command("handover")
    @app_commands.describe(to="The new GM")
    async def transfer_gm(self, interaction: Interaction, to: discord.User) -> None:
        """Hand the GM's seat to someone else"""
        await self.apply_action(interaction, actions.TransferGm(get_gm_id(to), to.display_name))
