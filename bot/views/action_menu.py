"""The ephemeral More menu, which lists the actions that a user can take now."""

from collections.abc import Sequence

from discord import SelectOption

from bot.formatting.actions import list_menu_choices
from bot.formatting.climb_status import format_climber
from bot.services.effect_requests import list_effect_choices
from bot.services.permissions import Caller, requires_gm
from bot.services.references import calculate_crc
from bot.storage.climbs import ClimbRecord
from bot.views.component_ids import ComponentName, build_custom_id
from bot.views.components import (
    MAX_SELECT_OPTIONS,
    Item,
    Message,
    build_button,
    build_container,
    build_message,
    build_row,
    build_select,
)
from rules import engine, limits
from rules.state import Climb, Climber

ROUND_COUNTS = (5, limits.MAX_ROUNDS_PER_STEP)


def build_action_menu(record: ClimbRecord, caller: Caller, selected: Climber | None) -> Message:
    """Build the menu of `caller`, with the actions of the climber `selected`."""
    climb, can_run = record.climb, caller.can_run(record.climb)
    undo_button = build_button("Undo", ComponentName.UNDO, record.id, record.revision)
    if climb.ended:
        return build_message(build_container("This climb has ended.", build_row(undo_button) if can_run else None))
    items: list[Item | str | None] = ["You have no climber on the wall. Press **Join** on the card."]
    if selected:
        items = [*_build_climber_items(record, selected), _build_effect_select(record, caller, selected)]
    other_climbers = [
        SelectOption(label=climber.name, value=climber.name)
        for climber in caller.list_controlled_climbers(climb)
        if climber is not selected
    ]
    items.append(build_select("Act for another climber…", other_climbers, ComponentName.CLIMBER_SELECT, record.id))
    if can_run:
        round_buttons = (
            build_button(f"{count} rounds", ComponentName.NEXT_ROUND, record.id, record.revision, count)
            for count in ROUND_COUNTS
        )
        end_button = build_button("End climb", ComponentName.END, record.id, record.revision)
        items += "-# As GM. `/gm` has the overrides.", build_row(*round_buttons, undo_button, end_button)
    return build_message(build_container(*items))


def is_action_menu(custom_ids: Sequence[str]) -> bool:
    """Return whether `custom_ids` include a component that only the More menu has."""
    names = {custom_id.partition(":")[0] for custom_id in custom_ids}
    return ComponentName.ACTION_SELECT in names or ComponentName.UNDO in names


def find_menu_climber(record: ClimbRecord, custom_ids: Sequence[str]) -> Climber | None:
    """Return the climber whose actions are listed by the More menu with `custom_ids`."""
    prefixes = {custom_id.rpartition(":")[0] for custom_id in custom_ids}
    for climber in record.climb.climbers:
        if build_custom_id(ComponentName.ACTION_SELECT, record.id, calculate_crc(climber.name)) in prefixes:
            return climber
    return None


def _build_climber_items(record: ClimbRecord, climber: Climber) -> list[Item | str | None]:
    climb, name_crc = record.climb, calculate_crc(climber.name)
    targeted_options = _list_allowed_options(climb, climber, has_target=True)
    selects = (
        (f"{climber.name} can…", _list_allowed_options(climb, climber, has_target=False)),
        ("With another climber…", targeted_options[:MAX_SELECT_OPTIONS]),
        ("With another climber, continued…", targeted_options[MAX_SELECT_OPTIONS:]),
    )
    return [
        format_climber(climb.redact_hidden(), climber),
        *(
            build_select(placeholder, options, ComponentName.ACTION_SELECT, record.id, name_crc, index)
            for index, (placeholder, options) in enumerate(selects)
        ),
    ]


def _build_effect_select(record: ClimbRecord, caller: Caller, climber: Climber) -> Item | None:
    climb = record.climb
    options = [
        SelectOption(label=value, value=value)
        for value, action in list_effect_choices(climber).items()
        if (caller.can_run(climb) or not requires_gm(caller, climb, action)) and engine.is_action_allowed(climb, action)
    ]
    placeholder = f"Spells and gear on {climber.name}…"
    return build_select(placeholder, options, ComponentName.EFFECT_SELECT, record.id, calculate_crc(climber.name))


def _list_allowed_options(climb: Climb, climber: Climber, *, has_target: bool) -> list[SelectOption]:
    return [
        SelectOption(label=choice.label, value=choice.value)
        for choice in list_menu_choices(climb, climber.name, has_target=has_target)
        if engine.is_action_allowed(climb, choice.action)
    ]
