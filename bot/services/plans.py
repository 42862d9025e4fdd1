"""Sets, proposes and accepts a party's plan."""

from dataclasses import dataclass

from bot.services.action_requests import RequestContext
from bot.services.base import Service
from bot.services.permissions import Caller
from bot.services.references import ClimbReference, calculate_crc
from bot.storage.climbs import ClimbRecord
from rules.actions import Action, ProposePlan, SetPlan
from rules.base import replace
from rules.errors import UserError
from rules.odds.results import PlanConstraints
from rules.plan import Plan

NO_BELAYER_NAMES = ("none", "no one", "nobody")


@dataclass(frozen=True)
class PlanAcceptanceRequest:
    plan_crc: int

    def build_action(self, context: RequestContext) -> Action:
        proposal = context.climb.proposed_plan
        if not proposal or calculate_crc(proposal) != self.plan_crc:
            raise UserError("That proposal has been accepted, replaced or dropped. /climb status shows the plan.")
        return SetPlan(proposal)


class PlanService(Service):
    def get_plannable_climb(self, caller: Caller, reference: ClimbReference) -> ClimbRecord:
        """Return the climb of `reference`. Raise `UserError` if it cannot take a plan now."""
        record = self._services.climbs.get_latest(caller, reference)
        if record.climb.ended:
            raise UserError("This climb has ended. Begin another with /climb start.")
        if not record.climb.climbers:
            raise UserError("No one is on this climb yet. Press Join, then make a plan.")
        if suspension := record.climb.suspension:
            raise UserError(f"The climb is waiting for {suspension.prompt.climber_name}'s answer. Plan after that.")
        return record

    def resolve_names(self, caller: Caller, record: ClimbRecord, typed: PlanConstraints) -> PlanConstraints:
        """Return `typed` with its leader and belayer resolved to climbers of `record`, or to no belayer."""
        context = RequestContext(self._services, caller, record)
        names = {climber.name.casefold() for climber in record.climb.climbers}
        if typed.belayer and typed.belayer.strip().casefold() in set(NO_BELAYER_NAMES) - names:
            typed = replace(typed, belayer=None, has_no_belayer=True)
        leader, belayer = (name and context.resolve_climber(name).name for name in (typed.leader, typed.belayer))
        return replace(typed, leader=leader, belayer=belayer)

    async def submit_plan(self, caller: Caller, climb_id: int, plan: Plan | None) -> ClimbRecord:
        """Set `plan` if `caller` runs the climb, or else propose it. Append no step if nothing would change."""
        reference = ClimbReference(climb_id)
        record = self.get_plannable_climb(caller, reference)
        climb = record.climb
        action: Action
        if caller.can_run(climb):
            is_followed = all(climber.follows_plan for climber in climb.climbers)
            if plan == climb.plan and is_followed and not climb.proposed_plan:
                return record
            action = SetPlan(plan)
        elif plan is None or plan in (climb.plan, climb.proposed_plan):
            return record
        elif proposer := self._services.climbs.find_own_climber(caller, climb):
            action = ProposePlan(proposer.name, plan)
        else:
            raise UserError("Only the GM and those on the wall can make a plan. Press Join first.")
        await self._services.climbs.apply_action(caller, action, reference)
        # Reload it for `calculate_crc`: msgspec omits a default by identity, so an unpickled plan encodes differently.
        return self._services.climbs.get_latest(caller, reference)


def merge_constraints(plan: Plan | None, changes: PlanConstraints) -> PlanConstraints:
    """Return constraints for `plan` with `changes`. A role whose climber takes the other role is left unconstrained."""
    if not plan:
        return changes
    keeps_belayer = not (changes.belayer or changes.has_no_belayer)
    return PlanConstraints(
        leader=changes.leader or (None if changes.belayer == plan.leader else plan.leader),
        belayer=plan.belayer if keeps_belayer and changes.leader != plan.belayer else changes.belayer,
        has_no_belayer=not plan.belayer if keeps_belayer else changes.has_no_belayer,
        piton_every=plan.piton_every if changes.piton_every is None else changes.piton_every,
        follow=changes.follow or plan.follow,
    )
