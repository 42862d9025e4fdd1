"""The `custom_id` of every component and modal: a name and integer arguments, such as `roll:12:3`.

That is a component's whole state, so it survives a restart. Messages in Discord hold these ids, so the value of a name
and the order of its arguments never change.
"""

from enum import StrEnum


class ComponentName(StrEnum):
    # The card and the More menu
    ROLL = "roll"
    RETRY = "retry"
    JOIN = "join"
    NEXT_ROUND = "next"
    UNDO = "undo"
    END = "end"
    ODDS = "odds"
    MORE = "more"
    ANSWER_CONSENT = "answer"
    KEEP_LOSSES = "keep"
    LOG = "log"
    ACTION_SELECT = "move"
    CLIMBER_SELECT = "act-for"
    DROP_ROPE = "drop-rope"
    EFFECT_SELECT = "effect"
    # A suspended step, and physical dice
    ANSWER_PROMPT = "prompt"
    TYPE_DIE = "type-die"
    DIE_MODAL = "die-form"
    # Plans and advice
    PLAN = "plan"
    PLAN_SELECT = "plan-part"
    ACCEPT_PLAN = "accept-plan"
    GO = "go"
    APPLY_ADVICE = "advice"
    # Starting a climb
    SAME_PARTY = "same-party"
    SURFACE_SELECT = "start-surface"
    PRESET_ROUTE_SELECT = "start-route"
    REPLACE_CLIMB = "start-over"
    # Saved climbers
    PRESET_CLIMBER_SELECT = "ready-made"
    EDIT_BASICS = "edit-basics"
    BASICS_MODAL = "climber-basics"
    EDIT_DETAILS = "edit-details"
    DETAILS_MODAL = "climber-details"
    UPDATE_CLIMBER = "update-climber"
    DELETE_CLIMBER = "delete-climber"
    REFRESH_CLIMBER = "refresh-climber"
    # Saved routes
    SAVE_DESIGN = "save-design"
    START_DESIGN = "start-design"
    EDIT_ROUTE = "edit-route"
    ROUTE_MODAL = "route-form"
    REPLACE_ROUTE = "replace-route"
    DELETE_ROUTE = "delete-route"
    # Others
    HELP = "help"
    FORGET = "forget"


def build_custom_id(name: str, *arguments: int) -> str:
    return ":".join((name, *map(str, arguments)))
