"""The modal in which a player types the face of a physical die."""

from discord import ui

from bot.services.references import calculate_prompt_crc
from bot.storage.climbs import ClimbRecord
from bot.views.component_ids import ComponentName
from bot.views.modals import build_modal, build_text_field

FACE_FIELD = "die"


def build_die_modal(record: ClimbRecord, climber_name: str, *, answers_prompt: bool) -> ui.Modal:
    """Build the modal for the turn of `climber_name`, or for the open prompt if `answers_prompt`."""
    suspension = record.climb.suspension if answers_prompt else None
    label = f"Your d{suspension.prompt.sides}" if suspension else "Your die"
    field = build_text_field(
        f"{label}, without modifiers", FACE_FIELD, {}, "If you rolled two, the one that counts", required=True
    )
    arguments = record.id, record.climb.rounds + 1, calculate_prompt_crc(suspension) if suspension else 0
    return build_modal(f"{climber_name}'s roll", [field], ComponentName.DIE_MODAL, *arguments)
