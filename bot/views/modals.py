"""Builders for modals and their fields. Discord allows five fields in a modal."""

from collections.abc import Iterable, Mapping

from discord import SelectOption, TextStyle, ui

from bot.parsing.modals import ModalValues, get_text
from bot.views.component_ids import ComponentName, build_custom_id
from bot.views.components import Item

MAX_LINE_LENGTH = 100
MAX_PARAGRAPH_LENGTH = 4_000


def build_modal(title: str, fields: Iterable[Item], name: ComponentName, *arguments: int) -> ui.Modal:
    modal = ui.Modal(title=title, custom_id=build_custom_id(name, *arguments))
    for field in fields:
        modal.add_item(field)
    modal.stop()  # its submission is routed by `custom_id`, so it survives a restart
    return modal


def build_text_field(
    label: str,
    field_id: str,
    values: ModalValues,
    placeholder: str = "",
    *,
    required: bool = False,
    multiline: bool = False,
) -> Item:
    """Build a text input that is prefilled from `values`."""
    text_input: Item = ui.TextInput(
        custom_id=field_id,
        default=get_text(values, field_id),
        placeholder=placeholder or None,
        required=required,
        style=TextStyle.paragraph if multiline else TextStyle.short,
        max_length=MAX_PARAGRAPH_LENGTH if multiline else MAX_LINE_LENGTH,
    )
    return ui.Label(text=label, component=text_input)


def build_select_field(
    label: str, field_id: str, values: ModalValues, labels_by_value: Mapping[str, str], *, multiple: bool = False
) -> Item:
    """Build an optional select that is prefilled from `values`."""
    selected = values.get(field_id, ())
    options = [
        SelectOption(label=text, value=value, default=value in selected) for value, text in labels_by_value.items()
    ]
    max_values = len(options) if multiple else 1
    select: Item = ui.Select(custom_id=field_id, options=options, min_values=0, max_values=max_values, required=False)
    return ui.Label(text=label, component=select)
