"""The plan, as a policy: from the state alone, it decides each climber's order and gives it as an ordinary action."""

from contextlib import suppress
from typing import NamedTuple

from rules import limits
from rules.actions import Action, Belay, FollowPlan, Haul, PitonEvery, ProposePlan, Retry, SetPlan, Untie
from rules.base import replace
from rules.engine import hauling, queries
from rules.engine.belaying import get_top_rope_height
from rules.engine.context import StepContext
from rules.engine.registry import handles, run_handler
from rules.engine.state_resolution import calculate_status, update_statuses
from rules.errors import UserError
from rules.events import PlanChanged, TooHeavy
from rules.plan import Plan
from rules.route import Stage
from rules.state import Climb, Climber


class Order(NamedTuple):
    """What one climber does in the next round. The default is to wait."""

    moves: bool = False
    piton_every: int = 0
    belays: str | None = None
    hauls: Haul | None = None


@handles(SetPlan)
def apply_set_plan(context: StepContext, action: SetPlan) -> None:
    climb = context.climb
    if action.plan:
        validate_plan(climb, action.plan)
    elif not (climb.plan or climb.proposed_plan):
        raise UserError("There is no plan to drop.")
    for climber in climb.climbers:
        is_waiting = climber.holding and not (action.plan or queries.is_under_plan(climb, climber))
        context.put_climber(replace(climber, follows_plan=True, holding=is_waiting))
    context.climb = replace(context.climb, plan=action.plan, proposed_plan=None)
    context.emit_event(action)


@handles(ProposePlan)
def apply_propose_plan(context: StepContext, action: ProposePlan) -> None:
    validate_plan(context.climb, action.plan)
    if action.plan in (context.climb.plan, context.climb.proposed_plan):
        raise UserError(f"That plan is {'in effect' if action.plan == context.climb.plan else 'proposed'} already.")
    context.climb = replace(context.climb, proposed_plan=action.plan)
    context.emit_event(action)


@handles(FollowPlan)
def apply_follow_plan(context: StepContext, action: FollowPlan) -> None:
    climber = context[action.climber_name]
    if not context.climb.plan:
        raise UserError("The party has no plan.")
    if climber.follows_plan == action.on:
        raise UserError(f"{climber.name} is {'following the plan already' if action.on else 'not following the plan'}.")
    context.put_climber(replace(climber, follows_plan=action.on, holding=False))
    context.emit_event(action)


def validate_plan(climb: Climb, plan: Plan) -> None:
    limits.validate_range("piton_every", plan.piton_every)
    if plan.leader == plan.belayer:
        raise UserError(f"{plan.leader} cannot both lead and belay. Name another belayer.")
    for climber in map(climb.get_climber, filter(None, (plan.leader, plan.belayer))):
        if not _can_hold_role(climber):
            state = "has turned back" if climber.is_conscious else f"is {climber.status}"
            raise UserError(f"{climber.name} {state}, and cannot lead or belay.")


def leave_plan(context: StepContext, name: str, *, holds_still: bool) -> None:
    """Stop giving orders to the climber `name`, whose player has given one of their own. Any wait for the plan ends."""
    climber = context[name]
    if context.climb.plan and climber.follows_plan:
        context.put_climber(replace(climber, follows_plan=False, holding=holds_still))
        context.emit_event(FollowPlan(name, on=False))


def list_members(climb: Climb) -> list[Climber]:
    return [climber for climber in climb.climbers if queries.is_under_plan(climb, climber)]


def get_current_stage(climb: Climb) -> Stage:
    """Return the stage of the plan's rearmost member."""
    return climb.route.get_stage(min((member.position for member in list_members(climb)), default=0))


def retry_fallen(context: StepContext, *, only_unhurt: bool) -> None:
    """Have each member of the plan who has fallen, and is able to, try again."""
    for member in list_members(context.climb):
        is_hurt = member.last_fall is None or member.last_fall.was_harmful(member.hp)
        if member.fallen and not (only_unhurt and is_hurt) and member.position < context.climb.route.length:
            _try_action(context, Retry(member.name))


def follow_plan(context: StepContext) -> None:
    """Give every member their order for the state as it is now. Do nothing if the climb has no plan."""
    _replace_missing_roles(context)
    if not (plan := context.climb.plan):
        return
    for member in list_members(context.climb):
        if context.climb.find_rope(member.name):
            _try_action(context, Untie(member.name))
    retry_fallen(context, only_unhurt=True)
    stage = get_current_stage(context.climb)
    if any(_is_behind(member, stage) for member in list_members(context.climb)):
        for number in hauling.list_known_pitches(context.climb.route, stage):
            if rigger := find_rigger(context.climb, plan, stage, number):
                hauling.fix_ropes(context, rigger.name, [number])
    _give_orders(context, _decide_orders(context.climb, plan, stage))
    update_statuses(context)


def find_rigger(climb: Climb, plan: Plan, stage: Stage, number: int) -> Climber | None:
    """Return who can fix the rope on the pitch `number` of `stage`: the leader, or going down any member above it."""
    leader, route = climb.get_climber(plan.leader), climb.route
    if stage.rise < 0:
        start = route.pitch_boundaries[number - 1]
        return next(
            (each for each in (leader, *list_members(climb)) if each.is_conscious and each.position <= start), None
        )
    # On the way down, a leader can also be past a traverse by having fallen from it.
    has_crossed = leader.position >= stage.end and climb.get_height(leader) >= route.get_height(stage.end)
    return leader if has_crossed else None


def find_belayer(climb: Climb, plan: Plan) -> Climber | None:
    """Return who can belay the leader now: the plan's belayer, or else the strongest member who is standing."""
    if not plan.belayer:
        return None
    others = [each for each in (climb.get_climber(plan.belayer), *list_members(climb)) if each.name != plan.leader]
    candidates = (each for each in others if _can_hold_rope(climb, each))
    return max(candidates, key=lambda each: (each.name == plan.belayer, each.profile.strength), default=None)


def list_plan_haulers(climb: Climb, stage: Stage) -> list[Climber]:
    """Return the members who haul on `stage`: the leader, and each follower whom its roped pitches do not bar."""
    ruleset, route = climb.ruleset, climb.route
    pitches = [route.get_pitch(number).to_rope_surface() for number in stage.pitch_numbers]

    def is_barred(member: Climber) -> bool:
        attempt = queries.build_attempt_context(climb, member)
        obstacles = (ruleset.find_obstacle(replace(attempt, pitch=pitch)) for pitch in pitches)
        return any(obstacle and obstacle.is_barred for obstacle in obstacles)

    members = (member for member in list_members(climb) if member.is_conscious)
    return [member for member in members if (climb.plan and member.name == climb.plan.leader) or not is_barred(member)]


def _can_hold_role(climber: Climber) -> bool:
    return climber.is_conscious and climber.heading > 0


def _can_hold_rope(climb: Climb, climber: Climber) -> bool:
    return climber.is_conscious and climb.is_standing(climber) and not climber.depth_below_foot


def _replace_missing_roles(context: StepContext) -> None:
    """Replace a leader or belayer who has left, turned back or been knocked out, and drop a proposal that names one.

    A belayer who has left the plan is also replaced, unless they still belay the leader.
    """
    climb = context.climb
    if not (climb.plan or climb.proposed_plan):
        return
    able = {climber.name: climber for climber in climb.climbers if _can_hold_role(climber)}
    if (proposal := climb.proposed_plan) and not {proposal.leader, proposal.belayer or proposal.leader} <= able.keys():
        context.climb = replace(climb, proposed_plan=None)
    if not (plan := climb.plan):
        return
    belayers = {name for name, each in able.items() if each.follows_plan or each.belays == plan.leader}
    if plan.leader in able and (not plan.belayer or plan.belayer in belayers):
        return
    candidates = [climber for climber in able.values() if climber.follows_plan]
    leader = able.get(plan.leader) or max(
        candidates, key=lambda each: (not _is_stuck(climb, each), each.position, each.hp), default=None
    )
    others = [climber for climber in candidates if climber is not leader and plan.belayer]
    belayer = max(others, key=lambda each: (each.name == plan.belayer, each.profile.strength), default=None)
    new_plan = replace(plan, leader=leader.name, belayer=belayer.name if belayer else None) if leader else None
    context.climb = replace(context.climb, plan=new_plan)
    context.emit_event(PlanChanged(new_plan))


def _is_behind(climber: Climber, stage: Stage) -> bool:
    return climber.position < stage.end or bool(climber.depth_below_foot)


def _is_stuck(climb: Climb, climber: Climber) -> bool:
    """Return whether `climber` could not move by themselves, even if they let go of any rope and got up."""
    status, obstacle = calculate_status(climb, replace(climber, belays=None, hauls=None, fallen=False))
    return obstacle is not None or status == "down"


def _decide_orders(climb: Climb, plan: Plan, stage: Stage) -> dict[str, Order]:
    """Return the order of each member who does not wait, by name."""
    members, leader = list_members(climb), climb.get_climber(plan.leader)
    on_wall = [member for member in members if not climb.is_standing(member) and _can_move(climb, member)]
    if ahead := [
        member for member in on_wall if member.position > stage.end and _is_due_to_climb(climb, leader, member)
    ]:
        return _decide_climb_to_ledge(climb, plan, ahead)
    if stranded := [member for member in members if member.depth_below_foot]:
        return _decide_haul(climb, stranded, members) or _decide_climb_to_ledge(climb, plan, on_wall)
    followers = [member for member in members if member is not leader and _is_behind(member, stage)]
    is_descent = stage.rise < 0
    if _is_behind(leader, stage) and not (is_descent and followers):
        return _decide_lead(climb, plan)
    if able := [follower for follower in followers if _can_move(climb, follower)]:
        return _decide_following(climb, plan, able)
    stuck = [each for each in followers if _is_stuck(climb, each) or climb.list_haulers(each.name)]
    if is_descent:
        name = next((each.name for each in stuck if each.position >= leader.position), None)
        return {leader.name: Order(belays=name, hauls=Haul(leader.name, name, lower=True))} if name else {}
    helpers = [helper for helper in list_plan_haulers(climb, stage) if helper.position >= stage.end] if stuck else []
    return _decide_haul(climb, stuck, helpers)


def _can_move(climb: Climb, climber: Climber) -> bool:
    return not (_is_stuck(climb, climber) or climber.fallen or climb.list_haulers(climber.name))


def _is_due_to_climb(climb: Climb, leader: Climber, climber: Climber) -> bool:
    """Return whether `climber` is `leader`, or a follower on a stage at whose upper end `leader` is ready for them."""
    stage = climb.route.get_stage(climber.position)
    return climber is leader or (leader.position == stage.start if stage.rise < 0 else leader.position >= stage.end)


def _decide_climb_to_ledge(climb: Climb, plan: Plan, on_wall: list[Climber]) -> dict[str, Order]:
    """Return orders that take `on_wall` to their next ledge with their usual protection, the leader first."""
    if any(each.name == plan.leader for each in on_wall):
        return _decide_lead(climb, plan)
    return _decide_following(climb, plan, on_wall) if on_wall else {}


def _decide_lead(climb: Climb, plan: Plan) -> dict[str, Order]:
    orders = {plan.leader: Order(moves=True, piton_every=plan.piton_every)}
    belayer = find_belayer(climb, plan)
    return orders | ({belayer.name: Order(belays=plan.leader)} if belayer else {})


def _decide_following(climb: Climb, plan: Plan, followers: list[Climber]) -> dict[str, Order]:
    """Return orders for all of `followers` to climb, or for one to climb on the leader's belay."""
    if plan.follow == "together":
        return {follower.name: Order(moves=True) for follower in followers}
    leader = climb.get_climber(plan.leader)
    follower = max(followers, key=lambda each: leader.belays == each.name)  # otherwise the first to have joined
    is_above = climb.get_height(follower) < get_top_rope_height(climb, leader.position, follower)
    is_belayed = is_above and climb.route.get_stage(follower.position).rise
    return {follower.name: Order(moves=True)} | ({leader.name: Order(belays=follower.name)} if is_belayed else {})


def _decide_haul(climb: Climb, targets: list[Climber], candidates: list[Climber]) -> dict[str, Order]:
    """Return orders for those of `candidates` who are standing to haul the first of `targets` whom they can lift."""
    helpers = [each for each in candidates if _can_hold_rope(climb, each)]
    limit = queries.sum_haul_limits(climb.ruleset, helpers)
    for target in targets:
        if limit is None or target.profile.weight <= limit:
            return {helper.name: Order(hauls=Haul(helper.name, target.name)) for helper in helpers}
    return {}


def _give_orders(context: StepContext, orders: dict[str, Order]) -> None:
    # A wait ends only between rounds, so that no one follows a rope in the round in which it is fixed.
    is_mid_round = any(climber.acted for climber in context.climb.climbers)
    start_index = len(context.events)
    for name in [member.name for member in list_members(context.climb)]:
        member, order = context[name], orders.get(name, Order())
        if is_mid_round and order.hauls and not member.hauls:
            order = Order()
        kept = replace(
            member,
            holding=not order.moves or (member.holding and is_mid_round),
            piton_every=member.piton_every if member.piton_every == order.piton_every else 0,
            belays=member.belays if member.belays == order.belays else None,
            hauls=member.hauls if member.hauls == order.hauls else None,
        )
        if kept != member:
            context.put_climber(kept)
        if order.piton_every != kept.piton_every:
            _try_action(context, PitonEvery(name, order.piton_every))
        if order.belays and not kept.belays:
            _try_action(context, Belay(name, order.belays))
        if order.hauls and not kept.hauls:
            _try_action(context, order.hauls)
    # The helpers take the rope one by one, and are enough only together.
    context.events[start_index:] = [event for event in context.events[start_index:] if not isinstance(event, TooHeavy)]


def _try_action(context: StepContext, action: Action) -> None:
    """Apply `action` if the rules allow it. These handlers validate before they change anything."""
    with suppress(UserError):
        run_handler(context, action)
