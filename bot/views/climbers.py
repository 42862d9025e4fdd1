"""Messages about a user's saved climbers."""

from discord import ButtonStyle, SelectOption

from bot.formatting.profiles import format_profile, format_scores, list_profile_details
from bot.formatting.text import escape_markdown, format_bold, truncate_text
from bot.presets import load_preset_climbers
from bot.storage.climbers import ClimberRecord
from bot.views.component_ids import ComponentName
from bot.views.components import Message, build_button, build_container, build_message, build_row, build_select
from rules.rulesets.base import Ruleset

MAX_DESCRIPTION_LENGTH = 100
MAX_CLIMBERS_WITH_SCORES = 20


def build_climber_picker(ruleset: Ruleset, climb_id: int = 0) -> Message:
    """Offer the presets and the basics modal. The resulting climber joins the climb `climb_id`, unless it is 0."""
    options = [
        SelectOption(
            label=f"{profile.name} · {format_scores(profile)}",
            value=profile.name,
            description=truncate_text(" · ".join(list_profile_details(profile, ruleset)), MAX_DESCRIPTION_LENGTH),
        )
        for profile in load_preset_climbers()
    ]
    return build_message(
        "**Who is climbing?** Take a ready-made climber, or make your own. You can change either later.",
        build_select("Ready-made climbers…", options, ComponentName.PRESET_CLIMBER_SELECT, climb_id),
        build_row(build_button("Make my own", ComponentName.EDIT_BASICS, 0, climb_id, 0, style=ButtonStyle.primary)),
    )


def build_climber_panel(
    saved: ClimberRecord, ruleset: Ruleset, preface: str = "", outdated_climb_id: int | None = None
) -> Message:
    """Describe `saved`, and offer to update its copy on the climb `outdated_climb_id`, if given."""
    buttons = [
        build_button("Edit", ComponentName.EDIT_BASICS, saved.id, 0, 0),
        build_button("Gear and details", ComponentName.EDIT_DETAILS, saved.id, 0),
    ]
    if saved.beyond_id:
        buttons.append(build_button("Refresh from D&D Beyond", ComponentName.REFRESH_CLIMBER, saved.id))
    container = build_container(format_profile(saved.profile, ruleset), build_row(*buttons))
    if not outdated_climb_id:
        return build_message(preface, container)
    name = format_bold(saved.profile.name)
    notice = f"The climb here has a different copy of {name}. Updating it tells the whole table."
    update_button = build_button(
        "Update on the wall", ComponentName.UPDATE_CLIMBER, saved.id, outdated_climb_id, style=ButtonStyle.primary
    )
    return build_message(preface, container, notice, build_row(update_button))


def build_climber_list(climbers: list[ClimberRecord], active: ClimberRecord | None) -> Message:
    lines = [
        f"{format_bold(saved.profile.name)} (active)" if saved == active else escape_markdown(saved.profile.name)
        for saved in climbers
    ]
    if len(climbers) <= MAX_CLIMBERS_WITH_SCORES:
        lines = [f"{line} · {format_scores(saved.profile)}" for line, saved in zip(lines, climbers, strict=True)]
    footer = "-# `/climber use` picks the one who joins climbs here."
    return build_message("\n".join(("### Your climbers", *lines, footer)))
