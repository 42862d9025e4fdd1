"""The card of a climb: its latest announcements, its state and its buttons."""

import logging
from collections.abc import Sequence

from discord import ui

from bot.formatting.actions import format_consent_request
from bot.formatting.climb_status import format_footer, format_roster, format_summary, format_wall_status
from bot.formatting.next_step import DEXTERITY_BAR_TIP, format_plan_status, format_turn_status, is_majority_barred
from bot.formatting.rounds import format_announcements
from bot.formatting.routes import format_route_title
from bot.formatting.text import count_characters
from bot.rendering.image import RenderedImage
from bot.rendering.wall import render_wall
from bot.storage.climbs import ClimbRecord, StepRecord
from bot.views.card_buttons import build_card_rows
from bot.views.components import MAX_MESSAGE_LENGTH, Message, build_container, build_gallery, build_message
from rules.engine import queries
from rules.events import Event, GotStuck, Joined, Landed, Prompted, RoundClosed
from rules.state import Climb

log = logging.getLogger(__name__)

CLIMBING_COLOR, FALLING_COLOR, ENDED_COLOR = 0xE8A33D, 0xD9433B, 0x4E9A5B
_MOVED_NOTE = "-# The card has moved down."
_KEEP_NOTE = "-# Saved climbers are untouched unless their owner presses Keep."


def build_card(
    record: ClimbRecord, steps: Sequence[StepRecord], image: RenderedImage | None = None, *, preface: str = ""
) -> Message:
    """Build the card of `record`, announcing `steps`."""
    climb = record.climb.redact_hidden()
    new_events = [event for step in steps if step.revision > record.published_revision for event in step.events]
    mentioned_ids = _list_awaited_user_ids(climb, new_events)
    if climb.ended:
        header = f"**{format_route_title(climb.route)}** · {climb.ruleset.title}"
        body, color = f"{format_summary(climb)}\n{_KEEP_NOTE}", ENDED_COLOR
    else:
        header, body = format_wall_status(climb), _format_body(climb, steps, mentioned_ids)
        color = FALLING_COLOR if climb.suspension or _list_landings(steps) else CLIMBING_COLOR
    max_length = MAX_MESSAGE_LENGTH - count_characters(preface + header + body)
    announcements = format_announcements(climb, [(step.round, _list_card_events(step)) for step in steps], max_length)
    gallery, files = build_gallery(image)
    container = build_container(header, gallery, body, color=color)
    return build_message(
        preface, announcements, container, *build_card_rows(record), files=files, mentioned_ids=mentioned_ids
    )


def build_retired_card(record: ClimbRecord, steps: Sequence[StepRecord]) -> Message:
    """Build the replacement of a superseded card, which has only the announcements of `steps`."""
    if all(isinstance(event, RoundClosed) for step in steps for event in step.events):
        return build_message(_MOVED_NOTE)
    step_events = [(step.round, step.events) for step in steps]
    return build_message(format_announcements(record.climb.redact_hidden(), step_events, MAX_MESSAGE_LENGTH))


def build_retired_copy(old_card: Message) -> Message:
    """Return only the announcements of `old_card`, for a card whose steps are no longer known."""
    announcements = [item.content for item in old_card.view.children if isinstance(item, ui.TextDisplay)]
    return build_message(*announcements or [_MOVED_NOTE])


def render_card_image(record: ClimbRecord, steps: Sequence[StepRecord]) -> RenderedImage | None:
    """Render the wall with the falls in `steps`. Return None on failure, since saved steps must still be published."""
    try:
        return render_wall(record.climb, _list_landings(steps))
    except Exception:
        log.exception("Could not draw the wall")
        return None


def _format_body(climb: Climb, steps: Sequence[StepRecord], mentioned_ids: Sequence[int]) -> str:
    # A superseded card loses its body, so the channel holds the tip at most once.
    is_newly_barred = not climb.rounds or any(isinstance(event, GotStuck) for step in steps for event in step.events)
    lines = (
        format_roster(climb),
        DEXTERITY_BAR_TIP if is_newly_barred and is_majority_barred(climb) and not climb.suspension else "",
        format_plan_status(climb),
        *(f"{format_consent_request(action)}." for action in climb.consent_requests),
        " ".join((format_turn_status(climb), *(f"<@{user_id}>" for user_id in mentioned_ids))).strip(),
        format_footer(climb),
    )
    return "\n".join(filter(None, lines))


def _list_card_events(step: StepRecord) -> Sequence[Event]:
    """Return the events of `step`, without the obstacles of joining climbers, which the roster shows."""
    if any(isinstance(event, Joined) for event in step.events):
        return [event for event in step.events if not isinstance(event, GotStuck)]
    return step.events


def _list_landings(steps: Sequence[StepRecord]) -> list[Landed]:
    return [event for step in steps for event in step.events if isinstance(event, Landed)]


def _list_awaited_user_ids(climb: Climb, new_events: Sequence[Event]) -> list[int]:
    """Return the users to notify of `new_events`: whoever must answer a prompt, or roll in a new `auto` round."""
    user_ids: list[int | None] = []
    if climb.suspension:
        if any(isinstance(event, Prompted) for event in new_events):
            user_ids = [climb.get_climber(climb.suspension.prompt.climber_name).owner_id or climb.gm]
    elif climb.auto and any(isinstance(event, RoundClosed) for event in new_events):
        user_ids = [climber.owner_id for climber in queries.list_pending_players(climb)]
    return list(dict.fromkeys(filter(None, user_ids)))
