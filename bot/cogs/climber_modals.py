"""The modals that create and edit a saved climber. An id of 0 means a new climber, no climb to join, or no draft."""

from collections.abc import Collection

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.component_router import component_handler, get_modal_values
from bot.cogs.base import PitonCog
from bot.formatting.profiles import format_ignored_fields
from bot.parsing.modals import ModalValues, parse_basics_modal, parse_details_modal
from bot.services.permissions import Caller
from bot.services.references import ClimbReference
from bot.storage.climbers import ClimberRecord
from bot.views.climber_modals import (
    build_basics_modal,
    build_details_modal,
    build_profile_values,
    list_checkbox_keys,
)
from bot.views.component_ids import ComponentName
from rules.errors import UserError


class ClimberModalsCog(PitonCog):
    @component_handler(ComponentName.EDIT_BASICS)
    async def handle_basics_button(
        self, interaction: Interaction, climber_id: int, climb_id: int, draft_id: int
    ) -> None:
        caller = get_caller(interaction)
        saved = self._find_climber(caller, climber_id)
        values = self._get_initial_values(caller, saved, draft_id)
        await interaction.response.send_modal(
            build_basics_modal(self.get_ruleset(interaction), values, saved, climb_id)
        )

    @component_handler(ComponentName.BASICS_MODAL)
    async def handle_basics_modal(
        self, interaction: Interaction, climber_id: int, climb_id: int, keys_crc: int
    ) -> None:
        caller, values, climbers = get_caller(interaction), get_modal_values(interaction), self.services.climbers
        existing = self._find_climber(caller, climber_id)
        try:
            fields = parse_basics_modal(values, list_checkbox_keys(keys_crc), existing.profile if existing else None)
            if existing:
                saved = await climbers.update_climber(caller, existing.id, fields)
            else:
                saved = await climbers.create_climber(caller, fields)
        except UserError as error:
            await self.reject_modal(interaction, error, values, ComponentName.EDIT_BASICS, climber_id, climb_id)
            return
        if not climb_id:
            await self._show_saved(interaction, saved, fields)
            return
        try:
            record = await self.services.climbs.join_by_id(caller, saved.id, ClimbReference(climb_id))
        except UserError as error:
            raise UserError(f"{saved.profile.name} is saved, but did not join. {error}", error.remedy) from error
        await self.publish_card(interaction, record)

    @component_handler(ComponentName.EDIT_DETAILS)
    async def handle_details_button(self, interaction: Interaction, climber_id: int, draft_id: int) -> None:
        caller = get_caller(interaction)
        values = self._get_initial_values(caller, self._find_climber(caller, climber_id), draft_id)
        await interaction.response.send_modal(build_details_modal(self.get_ruleset(interaction), values, climber_id))

    @component_handler(ComponentName.DETAILS_MODAL)
    async def handle_details_modal(self, interaction: Interaction, climber_id: int) -> None:
        caller, values = get_caller(interaction), get_modal_values(interaction)
        existing = self.services.climbers.get_by_id(caller, climber_id)  # a deleted climber's modal is not reopened
        try:
            saved = await self.services.climbers.update_climber(caller, existing.id, parse_details_modal(values))
        except UserError as error:
            await self.reject_modal(interaction, error, values, ComponentName.EDIT_DETAILS, climber_id)
        else:
            await self._show_saved(interaction, saved, values)

    async def _show_saved(self, interaction: Interaction, saved: ClimberRecord, keys: Collection[str]) -> None:
        notice = format_ignored_fields(saved.profile, self.get_ruleset(interaction), keys)
        await responses.edit_message(interaction, self.build_panel(interaction, saved, f"Saved.\n{notice}".strip()))

    def _find_climber(self, caller: Caller, climber_id: int) -> ClimberRecord | None:
        return self.services.climbers.get_by_id(caller, climber_id) if climber_id else None

    def _get_initial_values(self, caller: Caller, saved: ClimberRecord | None, draft_id: int) -> ModalValues:
        if draft_id:
            return self.services.drafts.get_modal_values(caller, draft_id)
        return build_profile_values(saved.profile) if saved else {}
