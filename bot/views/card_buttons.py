"""The buttons of a climb's card: those for the next step first, then the standard ones."""

from discord import ButtonStyle

from bot.formatting.climb_status import REACTION_LABELS
from bot.formatting.next_step import can_drop_rope, can_run_plan
from bot.services.references import calculate_crc, calculate_prompt_crc
from bot.storage.climbs import ClimbRecord
from bot.views.component_ids import ComponentName
from bot.views.components import Item, build_button, build_row
from rules import engine
from rules.actions import ConsentAction, Retry
from rules.engine import queries
from rules.state import Suspension

MAX_BUTTONS_PER_ROW = 5


def build_card_rows(record: ClimbRecord) -> list[Item]:
    climb = record.climb
    if climb.ended:
        keep_button = build_button("Keep", ComponentName.KEEP_LOSSES, record.id)
        return [build_row(keep_button, build_button("Log", ComponentName.LOG, record.id))]
    standard = _list_standard_buttons(record)
    if climb.suspension:
        groups = [_list_prompt_buttons(record.id, climb.suspension), standard]
    else:
        suggested, optional = _list_suggested_buttons(record), _list_optional_buttons(record)
        groups = [suggested + optional, standard] if suggested else [standard, optional]
    if sum(map(len, groups)) <= MAX_BUTTONS_PER_ROW:
        groups = [groups[0] + groups[1]]
    rows = (build_row(*group) for group in groups if group)
    return [*rows, *(_build_consent_row(record.id, action) for action in climb.consent_requests)]


def _list_standard_buttons(record: ClimbRecord) -> list[Item]:
    climb = record.climb
    join, odds, more = (
        build_button("Join", ComponentName.JOIN, record.id),
        build_button("Odds", ComponentName.ODDS, record.id),
        build_button("More", ComponentName.MORE, record.id),
    )
    next_round = build_button(
        "Next round", ComponentName.NEXT_ROUND, record.id, record.revision, 1, style=ButtonStyle.success
    )
    if queries.is_complete(climb) and not climb.suspension:
        return [_build_end_button(record, ButtonStyle.primary), join, odds, more]
    is_stalled = bool(climb.climbers) and not (climb.suspension or queries.can_close_round(climb))
    if not (queries.has_stopped(climb) or (is_stalled and not climb.plan)):
        roll = build_button("Roll", ComponentName.ROLL, record.id, climb.rounds + 1, style=ButtonStyle.primary)
        return [roll, join, next_round, odds, more]
    if any(climber.fallen and engine.is_action_allowed(climb, Retry(climber.name)) for climber in climb.climbers):
        return [build_button("Try again", ComponentName.RETRY, record.id), join, next_round, odds, more]
    round_buttons = [] if is_stalled else [next_round]
    return [join, *round_buttons, odds, more, _build_end_button(record, ButtonStyle.secondary)]


def _build_end_button(record: ClimbRecord, style: ButtonStyle) -> Item:
    return build_button("End climb", ComponentName.END, record.id, record.revision, style=style)


def _list_suggested_buttons(record: ClimbRecord) -> list[Item]:
    """Return the buttons that get the party moving, most urgent first."""
    climb, primary = record.climb, ButtonStyle.primary
    if queries.is_complete(climb):
        return []
    buttons = (
        _needs_plan(record) and build_button("Plan", ComponentName.PLAN, record.id, style=primary),
        climb.proposed_plan
        and build_button(
            "Accept plan", ComponentName.ACCEPT_PLAN, record.id, calculate_crc(climb.proposed_plan), style=primary
        ),
        can_run_plan(climb) and build_button("Go", ComponentName.GO, record.id, record.revision, style=primary),
        can_drop_rope(climb) and build_button("Drop a rope", ComponentName.DROP_ROPE, record.id, style=primary),
    )
    return [button for button in buttons if button]


def _list_optional_buttons(record: ClimbRecord) -> list[Item]:
    climb = record.climb
    if queries.is_complete(climb):
        return []
    has_party = len(climb.climbers) > 1
    buttons = (
        (has_party or climb.plan) and not _needs_plan(record) and build_button("Plan", ComponentName.PLAN, record.id),
        not (climb.rounds or has_party or climb.plan)
        and build_button("Same party", ComponentName.SAME_PARTY, record.id),
        climb.allows_typed_dice
        and not queries.has_stopped(climb)
        and build_button("Type a die", ComponentName.TYPE_DIE, record.id, 0),
    )
    return [button for button in buttons if button]


def _needs_plan(record: ClimbRecord) -> bool:
    climbers = record.climb.climbers
    is_anyone_barred = any(climber.obstacle and climber.obstacle.is_barred for climber in climbers)
    return is_anyone_barred and len(climbers) > 1 and not (record.climb.plan or record.climb.proposed_plan)


def _list_prompt_buttons(climb_id: int, suspension: Suspension) -> list[Item]:
    prompt, primary = suspension.prompt, ButtonStyle.primary
    prompt_crc = calculate_prompt_crc(suspension)
    if prompt.kind == "die":
        return [
            build_button("Type my save", ComponentName.TYPE_DIE, climb_id, prompt_crc, style=primary),
            build_button("Roll for me", ComponentName.ANSWER_PROMPT, climb_id, prompt_crc, 0),
        ]
    return [
        build_button(REACTION_LABELS[prompt.kind], ComponentName.ANSWER_PROMPT, climb_id, prompt_crc, 1, style=primary),
        build_button("Let them fall", ComponentName.ANSWER_PROMPT, climb_id, prompt_crc, 0, style=ButtonStyle.danger),
    ]


def _build_consent_row(climb_id: int, action: ConsentAction) -> Item:
    label, request_crc = f"{action.target_name}: yes to {action.climber_name}", calculate_crc(action)
    return build_row(
        build_button(label, ComponentName.ANSWER_CONSENT, climb_id, request_crc, 1),
        build_button("No", ComponentName.ANSWER_CONSENT, climb_id, request_crc, 0),
    )
