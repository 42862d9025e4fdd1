"""The `/party` commands, and the components of plans."""

from functools import partial

from discord.ext import commands

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.channel_publisher import refresh_card
from bot.client.component_router import component_handler, get_selected_value
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.base import PitonCog
from bot.cogs.command_options import Length
from bot.parsing.fields import parse_number
from bot.services.plans import PlanAcceptanceRequest, merge_constraints
from bot.services.references import LATEST_CLIMB, ClimbReference
from bot.storage.climbs import ClimbRecord
from bot.views.component_ids import ComponentName
from bot.views.components import build_message
from bot.views.party import PlanPart, build_plan_message, parse_plan_selection
from bot.workers import jobs
from bot.workers.pool import JobKind
from rules.actions import SetPlan
from rules.odds.results import BestPlan, PlanConstraints
from rules.plan import FollowStyle


class PartyCog(PitonCog, commands.GroupCog, group_name="party", group_description="Climb together, by one plan"):
    @slash_command("plan")
    async def plan_climb(
        self,
        interaction: Interaction,
        leader: autocomplete.PartyClimber | None = None,
        belayer: autocomplete.PartyClimber | None = None,
        piton_every: Length | None = None,
        follow: FollowStyle | None = None,
    ) -> None:
        """Work out the best way to get everyone up, with its odds. A player's plan is a proposal

        Args:
            leader: Who climbs first and fixes the rope
            belayer: Who holds the leader's rope, or "none"
            piton_every: How far apart the leader drives pitons, such as 10 or 3 m; 0 for none
            follow: One at a time and belayed from above, or all together
        """
        caller, plans = get_caller(interaction), self.services.plans
        record = plans.get_plannable_climb(caller, LATEST_CLIMB)
        spacing = None if piton_every is None else parse_number("piton_every", piton_every)
        constraints = plans.resolve_names(caller, record, PlanConstraints(leader, belayer, False, spacing, follow))
        await self._send_new_plan(interaction, record, None if constraints == PlanConstraints() else constraints)

    @component_handler(ComponentName.PLAN)
    async def handle_plan_button(self, interaction: Interaction, climb_id: int) -> None:
        """Submit the best plan, or show the existing plan or proposal without changing it."""
        record = self.services.plans.get_plannable_climb(get_caller(interaction), ClimbReference(climb_id))
        if not (record.climb.plan or record.climb.proposed_plan):
            await self._send_new_plan(interaction, record, None)
            return
        job = partial(jobs.evaluate_current_plan, record.climb)
        result = await self.run_job(interaction, job, JobKind.from_climb(record.climb), ephemeral=True)
        await responses.send_message(interaction, build_plan_message(record, result), ephemeral=True)

    @component_handler(ComponentName.PLAN_SELECT)
    async def handle_plan_select(self, interaction: Interaction, climb_id: int, part: int) -> None:
        caller, reference = get_caller(interaction), ClimbReference(climb_id)
        if part == PlanPart.DROP:
            record = await self.services.climbs.apply_action(caller, SetPlan(None), reference)
            await responses.try_edit_source(interaction, build_message("-# The plan has been dropped."))
            await self._publish_change(interaction, record)
            return
        record, constraints = self.services.plans.get_plannable_climb(caller, reference), None
        if part == PlanPart.SHOW_MENUS:
            job = partial(jobs.evaluate_current_plan, record.climb)
            result = await self.bot.workers.run_job(interaction.user.id, job, JobKind.from_climb(record.climb))
            await responses.edit_message(interaction, build_plan_message(record, result))
            return
        if part != PlanPart.BEST:
            changes = parse_plan_selection(part, get_selected_value(interaction))
            constraints = merge_constraints(record.climb.proposed_plan or record.climb.plan, changes)
        record, result = await self._submit_best_plan(interaction, record, constraints)
        await responses.edit_message(interaction, build_plan_message(record, result))
        await self._publish_change(interaction, record)

    async def _publish_change(self, interaction: Interaction, record: ClimbRecord) -> None:
        """Publish `record` after the plan message that `interaction` came from has been updated."""
        is_ephemeral = interaction.message is not None and interaction.message.flags.ephemeral
        if is_ephemeral or _has_unpublished_round(record):
            await self.bot.card_publisher.publish_card(interaction, record)
        else:
            await refresh_card(self.bot, record)

    @component_handler(ComponentName.ACCEPT_PLAN)
    async def handle_accept_button(self, interaction: Interaction, climb_id: int, plan_crc: int) -> None:
        await self.apply_action(interaction, PlanAcceptanceRequest(plan_crc), ClimbReference(climb_id))

    @slash_command("go")
    async def run_rounds(self, interaction: Interaction) -> None:
        """GM: run rounds until the table has something to decide"""
        await self._publish_run(interaction, LATEST_CLIMB)

    @component_handler(ComponentName.GO)
    async def handle_go_button(self, interaction: Interaction, climb_id: int, revision: int) -> None:
        await self._publish_run(interaction, ClimbReference(climb_id, round_revision=revision))

    async def _publish_run(self, interaction: Interaction, reference: ClimbReference) -> None:
        run = self.services.runs.run_rounds(get_caller(interaction), reference)
        await self.publish_step(interaction, run)

    async def _send_new_plan(
        self, interaction: Interaction, record: ClimbRecord, constraints: PlanConstraints | None
    ) -> None:
        """Submit the best plan that meets `constraints`, and post it. Update the card too."""
        record, result = await self._submit_best_plan(interaction, record, constraints)
        is_from_card = interaction.message is not None and interaction.message.id == record.message_id
        if is_from_card:
            await self.publish_card(interaction, record)
        await responses.send_message(interaction, build_plan_message(record, result, with_menus=False))
        if is_from_card:
            return
        if _has_unpublished_round(record):
            await self.publish_card(interaction, record)
        else:
            await refresh_card(self.bot, record)

    async def _submit_best_plan(
        self, interaction: Interaction, record: ClimbRecord, constraints: PlanConstraints | None
    ) -> tuple[ClimbRecord, BestPlan]:
        responses.set_expected_visibility(interaction, ephemeral=False)
        job = partial(jobs.search_plan, record.climb, constraints)
        # Not `self.run_job`: its placeholder would prevent editing the clicked message.
        result = await self.bot.workers.run_job(interaction.user.id, job, JobKind.EXACT)
        return await self.services.plans.submit_plan(get_caller(interaction), record.id, result.plan), result


def _has_unpublished_round(record: ClimbRecord) -> bool:
    """Return whether `auto` has played more than the plan message shows: a closed round, or up to a prompt."""
    return record.min_valid_revision > record.published_revision or record.climb.suspension is not None
