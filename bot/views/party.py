"""The plan message with its menus, and the odds message with its advice buttons."""

from collections.abc import Sequence
from enum import IntEnum
from typing import get_args

from discord import ButtonStyle, SelectOption

from bot.formatting.odds import filter_advice
from bot.formatting.plans import FOLLOW_LABELS, format_best_plan
from bot.formatting.text import format_feet, truncate_text
from bot.rendering.image import RenderedImage
from bot.services.advice import ADVICE_KINDS, list_advice_actions
from bot.services.references import calculate_crc
from bot.storage.climbs import ClimbRecord
from bot.views.component_ids import ComponentName
from bot.views.components import Item, Message, build_button, build_gallery, build_message, build_row, build_select
from rules.engine import queries
from rules.errors import UserError
from rules.odds.results import Advice, BestPlan, PlanConstraints
from rules.plan import FollowStyle, Plan

PITON_SPACINGS = (0, 5, 10, 15, 20)
MAX_ROW_BUTTONS = 5
MAX_LABEL_LENGTH = 40  # code points, each at most two of the 80 UTF-16 code units that a label may have
_CLIMBER_PREFIX, _NO_BELAYER_VALUE = "climber:", "none"


class PlanPart(IntEnum):
    """The last argument of a `PLAN_SELECT` component. The first four are selects, and the others buttons."""

    LEADER = 0
    BELAYER = 1
    PITONS = 2
    FOLLOW = 3
    BEST = 4
    DROP = 5
    SHOW_MENUS = 6


def build_plan_message(record: ClimbRecord, result: BestPlan, *, with_menus: bool = True) -> Message:
    """Build the message that shows `result`. Unless `with_menus`, a Change button replaces the menus of its plan."""
    climb, plan = record.climb.redact_hidden(), result.plan
    is_proposed = plan is not None and plan == climb.proposed_plan
    buttons = []
    if is_proposed:
        crc = calculate_crc(climb.proposed_plan)
        buttons.append(build_button("Accept", ComponentName.ACCEPT_PLAN, record.id, crc, style=ButtonStyle.success))
    elif plan == climb.plan and not queries.is_complete(climb):
        buttons.append(build_button("Go", ComponentName.GO, record.id, record.revision, style=ButtonStyle.success))
    status = "-# A proposal, for the GM to accept." if is_proposed else None
    text = "\n".join(filter(None, (format_best_plan(climb, result), status)))
    if plan and not with_menus:
        change_button = build_button("Change", ComponentName.PLAN_SELECT, record.id, PlanPart.SHOW_MENUS.value)
        return build_message(text, build_row(*buttons, change_button))
    buttons.append(build_button("Best plan", ComponentName.PLAN_SELECT, record.id, PlanPart.BEST.value))
    if climb.plan or climb.proposed_plan:
        buttons.append(build_button("No plan", ComponentName.PLAN_SELECT, record.id, PlanPart.DROP.value))
    return build_message(text, build_row(*buttons), *_build_plan_selects(record, plan))


def _build_plan_selects(record: ClimbRecord, plan: Plan | None) -> list[Item | None]:
    def build_part_select(part: PlanPart, labels: dict[str, str], selected: str | None) -> Item | None:
        options = [SelectOption(label=text, value=value, default=value == selected) for value, text in labels.items()]
        return build_select("Pick a leader anyway…", options, ComponentName.PLAN_SELECT, record.id, part.value)

    names = [climber.name for climber in record.climb.climbers if climber.is_conscious and climber.heading > 0]
    leaders = {_CLIMBER_PREFIX + name: f"{name} leads" for name in names}
    if not plan:
        return [build_part_select(PlanPart.LEADER, leaders, None)]
    belayers = {_CLIMBER_PREFIX + name: f"{name} belays" for name in names if name != plan.leader}
    spacings = {
        str(feet): f"A piton every {format_feet(feet)}" if feet else "No pitons"
        for feet in sorted({*PITON_SPACINGS, plan.piton_every})
    }
    styles = {style: f"Follow {FOLLOW_LABELS[style]}" for style in get_args(FollowStyle)}
    selected_belayer = _CLIMBER_PREFIX + plan.belayer if plan.belayer else _NO_BELAYER_VALUE
    return [
        build_part_select(PlanPart.LEADER, leaders, _CLIMBER_PREFIX + plan.leader),
        build_part_select(PlanPart.BELAYER, {**belayers, _NO_BELAYER_VALUE: "No one belays"}, selected_belayer),
        build_part_select(PlanPart.PITONS, spacings, str(plan.piton_every)),
        build_part_select(PlanPart.FOLLOW, styles, plan.follow),
    ]


def parse_plan_selection(part: int, value: str) -> PlanConstraints:
    """Return the constraint that the option `value` of the select `part` stands for."""
    match part, value:
        case PlanPart.LEADER, _ if value.startswith(_CLIMBER_PREFIX):
            return PlanConstraints(leader=value.removeprefix(_CLIMBER_PREFIX))
        case PlanPart.BELAYER, _ if value.startswith(_CLIMBER_PREFIX):
            return PlanConstraints(belayer=value.removeprefix(_CLIMBER_PREFIX))
        case PlanPart.BELAYER, _ if value == _NO_BELAYER_VALUE:
            return PlanConstraints(has_no_belayer=True)
        case PlanPart.PITONS, _ if value.isdecimal():
            return PlanConstraints(piton_every=int(value))
        case PlanPart.FOLLOW, ("belayed" | "together") as style:
            return PlanConstraints(follow=style)
    raise UserError("That control is out of date. /party plan shows the plan as it is now.")


def build_odds_message(text: str, image: RenderedImage | None, buttons: Sequence[Item] = ()) -> Message:
    """Build a report. `text` is a top-level component, so that it remains when the message's buttons are removed."""
    gallery, files = build_gallery(image)
    rows = (build_row(*buttons[start : start + MAX_ROW_BUTTONS]) for start in range(0, len(buttons), MAX_ROW_BUTTONS))
    return build_message(text, gallery, *rows, files=files)


def build_advice_buttons(record: ClimbRecord, advice: Sequence[Advice], *, suggests_plan: bool) -> list[Item]:
    """Build a button for each of `advice` that the party can carry out, after Plan if a plan would help."""
    climb, buttons = record.climb, []
    for suggestion in filter_advice(advice, suggests_plan=suggests_plan):
        climber, kind, spacing = climb.get_climber(suggestion.name), suggestion.kind, suggestion.piton_every
        if list_advice_actions(climb, climber, kind, spacing, climb.climbers):
            change = "pitons and a belay" if kind == "pitons" else suggestion.change
            label = truncate_text(f"{climber.name}: {change}", MAX_LABEL_LENGTH)
            arguments = (record.id, calculate_crc(climber.name), ADVICE_KINDS.index(kind), spacing)
            buttons.append(build_button(label, ComponentName.APPLY_ADVICE, *arguments))
        elif kind == "fixed-rope" and len(climb.climbers) > 1:
            suggests_plan = True  # a plan's leader fixes the rope
    plan_button = build_button("Plan", ComponentName.PLAN, record.id, style=ButtonStyle.primary)
    return [plan_button, *buttons] if suggests_plan else buttons
