"""The modal, page and list of saved routes."""

from collections.abc import Mapping

from discord import ui

from bot.formatting.hazards import format_hazard
from bot.formatting.routes import format_pitch, format_route_outline, format_route_title, get_displayed_pitch
from bot.formatting.text import escape_markdown, fit_lines, format_bold
from bot.parsing.modals import ModalValues
from bot.parsing.pitch_lines import format_pitch_lines
from bot.presets import load_preset_routes
from bot.rendering.wall import render_wall
from bot.services.routes import RouteRecord
from bot.storage.routes import RouteSummary
from bot.views.component_ids import ComponentName
from bot.views.components import Message, build_button, build_image_message, build_message, build_row
from bot.views.modals import MAX_PARAGRAPH_LENGTH, build_modal, build_select_field, build_text_field
from rules.errors import UserError
from rules.options import RuleOptions
from rules.route import Pitch
from rules.ruleset_spec import RulesetSpec
from rules.rulesets import RULESETS
from rules.state import Climb

MAX_PITCH_LIST_LENGTH = 3_500
MAX_ROUTE_LIST_LENGTH = 3_000
PITCHES_PLACEHOLDER = "40 rock damp perch\n! Rockfall: DC 13 Dex save, 2d6, half\n30 cracked hidden | Bats pour out"
DIRECTION_LABELS = {"up": "Up", "down": "Down", "rappel": "Rappel"}


def build_route_values(record: RouteRecord) -> ModalValues:
    """Return the values that prefill the modal with `record`. Raise `UserError` if its pitches do not fit."""
    route, pitch_lines = record.route, format_pitch_lines(record.route.pitches)
    if len(pitch_lines) > MAX_PARAGRAPH_LENGTH:
        raise UserError(f"{route.name} is too long for a form. Use /route export, edit the file, then /route import.")
    fields = {
        "name": route.name,
        "pitches": pitch_lines,
        "direction": route.direction,
        "drop": route.drop,
        "rules": record.scene.rules,
    }
    return {key: (str(value),) for key, value in fields.items() if value}


def build_route_modal(values: ModalValues, route_id: int) -> ui.Modal:
    """Build the modal for the route `route_id`, or for a new route if it is 0."""
    ruleset_titles = {key: ruleset.title for key, ruleset in RULESETS.items()}
    fields = (
        build_text_field("Name", "name", values, required=True),
        build_text_field(
            "Pitches, one a line, in order of travel",
            "pitches",
            values,
            PITCHES_PLACEHOLDER,
            required=True,
            multiline=True,
        ),
        build_select_field("Direction (up, unless you choose)", "direction", values, DIRECTION_LABELS),
        build_text_field("Feet of air below the foot", "drop", values, "0"),
        build_select_field("Rules (the server's, unless you choose)", "rules", values, ruleset_titles),
    )
    return build_modal("Edit a route" if route_id else "A new route", fields, ComponentName.ROUTE_MODAL, route_id)


def build_route_page(
    record: RouteRecord,
    default_rules: str,
    *,
    show_hidden: bool,
    with_image: bool,
    preface: str = "",
    default_house_rules: RulesetSpec | None = None,
) -> Message:
    """Describe `record` under its own ruleset and house rules, or else `default_rules` and `default_house_rules`."""
    route = record.route if show_hidden else record.route.redact_hidden()
    displayed_route = route.reveal_hidden() if show_hidden else route
    rules, house_rules = record.scene.rules or default_rules, record.scene.options.house_rules or default_house_rules
    options = RuleOptions(house_rules=house_rules if house_rules and house_rules.key == rules else None)
    climb = Climb(displayed_route, rules, options, pitons=displayed_route.fixed_pitons)
    pitch_lines = (_format_pitch_line(climb, number, pitch) for number, pitch in enumerate(route.pitches, 1))
    lines = (
        preface,
        f"### {format_route_title(route)}",
        f"-# {format_route_outline(route)} · {climb.ruleset.title}{', house rules' if options.house_rules else ''}",
        fit_lines(pitch_lines, MAX_PITCH_LIST_LENGTH),
        "-# To climb it, pick it as the `route` of `/climb start`.",
    )
    edit_row = None
    if record.id and record.is_editable:
        edit_row = build_row(build_button("Edit", ComponentName.EDIT_ROUTE, record.id, 0))
    return build_image_message("\n".join(filter(None, lines)), render_wall(climb) if with_image else None, edit_row)


def _format_pitch_line(climb: Climb, number: int, pitch: Pitch) -> str:
    line = f"`{number}` {format_pitch(get_displayed_pitch(climb, number), climb.ruleset)}"
    if pitch.hidden:
        line += " · **hidden**"
    hazard_lines = (f"⚠️ {escape_markdown(format_hazard(hazard))}" for hazard in pitch.hazards)
    return "\n".join(filter(None, (line, *hazard_lines, pitch.note and f"> {escape_markdown(pitch.note)}")))


def build_route_list(summaries_by_label: Mapping[str, RouteSummary]) -> Message:
    preset_lines = (
        f"{format_bold(name)} · {format_route_outline(scene.route)}"
        for name, scene in load_preset_routes().items()
        if scene.route
    )
    saved_lines = (
        format_bold(label) if summary.climbed else f"{format_bold(label)} · private"
        for label, summary in summaries_by_label.items()
    )
    saved_text = fit_lines(saved_lines, MAX_ROUTE_LIST_LENGTH) or "None yet. Make one with `/route create`."
    return build_message("\n".join(("### Prepared here", saved_text, "### Ready-made", *preset_lines)))
