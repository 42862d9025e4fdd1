"""Looks up and changes a user's saved climbers."""

from collections.abc import Mapping

from bot.importers import ImportResult
from bot.parsing.fields import parse_name, parse_profile
from bot.presets import load_preset_climbers
from bot.services.base import Service, transaction
from bot.services.permissions import Caller
from bot.storage.climbers import ClimberRecord, ClimberRepository
from rules.base import replace
from rules.errors import UserError
from rules.profile import Profile


class UnknownClimberError(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"You have no climber named {parse_name(name)}. /climber list shows yours.")


class ClimberService(Service):
    def list_saved(self, caller: Caller) -> list[ClimberRecord]:
        return self._repositories.climbers.list_by_owner(caller.user_id)

    def find_active(self, caller: Caller) -> ClimberRecord | None:
        return self._repositories.climbers.find_active(caller.user_id, caller.scope_id)

    def get_by_name(self, caller: Caller, name: str | None) -> ClimberRecord:
        """Return the saved climber `name`, by default the active one."""
        if name:
            saved = self._repositories.climbers.find_by_name(caller.user_id, parse_name(name))
        else:
            saved = self.find_active(caller)
        if saved:
            return saved
        raise (
            UnknownClimberError(name) if name else UserError("You have no climber yet. Make one with /climber create.")
        )

    def get_by_id(self, caller: Caller, climber_id: int) -> ClimberRecord:
        if saved := self._repositories.climbers.find_by_id(caller.user_id, climber_id):
            return saved
        raise UserError("That climber has been deleted, or is not yours.")

    def get_profile(self, caller: Caller, name: str) -> Profile:
        """Return the profile of the saved climber `name`, or else of that preset."""
        saved = self._repositories.climbers.find_by_name(caller.user_id, parse_name(name))
        return saved.profile if saved else _get_preset(name)

    @transaction
    def create_climber(self, caller: Caller, fields: Mapping[str, object]) -> ClimberRecord:
        """Save a climber with the profile `fields`, and make it the active one."""
        return self._repositories.climbers.create(caller.user_id, caller.scope_id, parse_profile(fields))

    @transaction
    def update_climber(self, caller: Caller, climber_id: int, fields: Mapping[str, object]) -> ClimberRecord:
        saved = self.get_by_id(caller, climber_id)
        profile = parse_profile(fields, saved.profile)
        return self._repositories.climbers.update(caller.user_id, saved._replace(profile=profile))

    @transaction
    def clear_losses(self, caller: Caller, name: str | None) -> ClimberRecord:
        saved = self.get_by_name(caller, name)
        return self._repositories.climbers.update(caller.user_id, saved._replace(profile=saved.profile.clear_losses()))

    @transaction
    def copy_preset(self, caller: Caller, name: str) -> ClimberRecord:
        """Save the preset `name` unless `caller` has a climber of that name, and return the saved climber."""
        return find_or_copy_preset(self._repositories.climbers, caller, name)

    @transaction
    def activate_climber(self, caller: Caller, name: str) -> ClimberRecord:
        """Make the saved or preset climber `name` the active one in the scope of `caller`."""
        saved = find_or_copy_preset(self._repositories.climbers, caller, name)
        self._repositories.climbers.set_active(caller.user_id, caller.scope_id, saved.id)
        return saved

    @transaction
    def delete_climber(self, caller: Caller, climber_id: int) -> ClimberRecord:
        saved = self.get_by_id(caller, climber_id)
        self._repositories.climbers.delete(caller.user_id, saved.id)
        return saved

    @transaction
    def import_climber(
        self, caller: Caller, imported: ImportResult, beyond_id: int | None = None
    ) -> tuple[ClimberRecord, bool]:
        """Save `imported`, linked to `beyond_id`. Return the record and whether it updated one of the same name."""
        climbers = self._repositories.climbers
        existing = climbers.find_by_name(caller.user_id, imported.profile.name)
        saved = existing or climbers.create(caller.user_id, caller.scope_id, imported.profile)
        record = ClimberRecord(saved.id, _merge_import(saved.profile, imported), beyond_id or saved.beyond_id)
        return climbers.update(caller.user_id, record), bool(existing)

    @transaction
    def refresh_climber(self, caller: Caller, climber_id: int, imported: ImportResult) -> ClimberRecord:
        """Update the climber `climber_id` from `imported`, keeping its name."""
        saved = self.get_by_id(caller, climber_id)
        profile = replace(_merge_import(saved.profile, imported), name=saved.profile.name)
        return self._repositories.climbers.update(caller.user_id, saved._replace(profile=profile))


def _merge_import(profile: Profile, imported: ImportResult) -> Profile:
    """Return the profile of `imported`, with the values of `profile` that the export does not provide."""
    return replace(
        imported.profile, **{attribute: getattr(profile, attribute) for attribute in imported.missing_attributes}
    )


def find_or_copy_preset(climbers: ClimberRepository, caller: Caller, name: str) -> ClimberRecord:
    """Return the saved climber `name`, creating it from that preset if needed. Call this inside a transaction."""
    saved = climbers.find_by_name(caller.user_id, parse_name(name))
    return saved or climbers.create(caller.user_id, caller.scope_id, _get_preset(name))


def _get_preset(name: str) -> Profile:
    for profile in load_preset_climbers():
        if profile.name.casefold() == parse_name(name).casefold():
            return profile
    raise UnknownClimberError(name)
