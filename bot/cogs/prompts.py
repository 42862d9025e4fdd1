"""The components that answer a suspended step, and that take a physical die."""

from bot.client.bot import Interaction, get_caller
from bot.client.component_router import component_handler, get_modal_values
from bot.cogs.base import PitonCog
from bot.parsing.dice_options import parse_face
from bot.parsing.modals import get_text
from bot.services.action_requests import ActionRequest, NoClimberError, RollRequest
from bot.services.prompt_requests import PromptAnswerRequest
from bot.services.references import ClimbReference, StaleComponentError
from bot.views.component_ids import ComponentName
from bot.views.die_modal import FACE_FIELD, build_die_modal
from rules.actions import ClimberAction


class PromptsCog(PitonCog):
    @component_handler(ComponentName.ANSWER_PROMPT)
    async def handle_prompt_button(self, interaction: Interaction, climb_id: int, prompt_crc: int, value: int) -> None:
        await self.apply_action(interaction, PromptAnswerRequest(prompt_crc, value), ClimbReference(climb_id))

    @component_handler(ComponentName.TYPE_DIE)
    async def handle_type_die_button(self, interaction: Interaction, climb_id: int, prompt_crc: int) -> None:
        """Open the modal for the prompt `prompt_crc`, or for the caller's turn if it is 0."""
        caller, climbs = get_caller(interaction), self.services.climbs
        record = climbs.get_latest(caller, ClimbReference(climb_id))
        try:
            # Every die has the face 1, so this fails only if no face could be accepted.
            action = climbs.validate_request(caller, record, _build_face_request(prompt_crc, 1))
        except StaleComponentError as error:
            await self.publish_card(interaction, record, stale_revision=error.seen_revision)
        except NoClimberError:
            await self.send_climber_picker(interaction, record)
        else:
            assert isinstance(action, ClimberAction)
            modal = build_die_modal(record, action.climber_name, answers_prompt=bool(prompt_crc))
            await interaction.response.send_modal(modal)

    @component_handler(ComponentName.DIE_MODAL)
    async def handle_die_modal(
        self, interaction: Interaction, climb_id: int, round_number: int, prompt_crc: int
    ) -> None:
        request = _build_face_request(prompt_crc, parse_face(get_text(get_modal_values(interaction), FACE_FIELD) or ""))
        await self.apply_action(interaction, request, ClimbReference(climb_id, round_number=round_number))


def _build_face_request(prompt_crc: int, face: int) -> ActionRequest:
    return PromptAnswerRequest(prompt_crc, face) if prompt_crc else RollRequest(face)
