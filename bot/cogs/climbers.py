"""The `/climber` commands, which manage a user's saved climbers."""

from collections.abc import Collection
from functools import partial

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import responses
from bot.client.bot import Interaction, PitonBot, get_caller
from bot.client.component_router import component_handler
from bot.client.error_handling import slash_command
from bot.cogs import autocomplete
from bot.cogs.base import PitonCog
from bot.cogs.command_options import AbilityScore, Level, MaxHp, collect_given, describe_scores, share_descriptions
from bot.formatting.profiles import format_ignored_fields, format_import_warnings, format_losses
from bot.formatting.text import build_file_name, format_bold
from bot.importers import ImportResult, import_character
from bot.importers.dnd_beyond_download import CharacterDownloader, parse_character_id
from bot.importers.format_detection import parse_download
from bot.parsing.aliases import PROFILE_KEYS
from bot.parsing.scene_toml import format_scene
from bot.services.action_requests import ProfileUpdateRequest
from bot.services.references import ClimbReference
from bot.storage.climbers import ClimberRecord
from bot.views.climbers import build_climber_list, build_climber_picker
from bot.views.component_ids import ComponentName
from bot.views.components import build_confirmation, build_download, build_message
from bot.workers.pool import JobKind
from rules.errors import UserError
from rules.profile import Training
from rules.scene import PartyMember, Scene

describe_climber = share_descriptions(climber="One of yours, if not your active climber")


class ClimbersCog(PitonCog, commands.GroupCog, group_name="climber", group_description="Your saved climbers"):
    def __init__(self, bot: PitonBot) -> None:
        super().__init__(bot)
        self._downloader = CharacterDownloader(self.services.clock)

    @slash_command("create")
    @describe_scores
    @app_commands.rename(strength="str")
    async def create_climber(
        self,
        interaction: Interaction,
        name: str | None = None,
        strength: AbilityScore | None = None,
        dex: AbilityScore | None = None,
        con: AbilityScore | None = None,
        hp: MaxHp | None = None,
        level: Level | None = None,
        athletics: Training | None = None,
        acrobatics: Training | None = None,
        saves: str | None = None,
        traits: str | None = None,
        thief: bool | None = None,
        race: autocomplete.Race | None = None,
        armor: autocomplete.Armor | None = None,
    ) -> None:
        """Make a climber. With no options, pick a ready-made one or fill in a form

        Args:
            name: What to call them
            athletics: Training in Athletics (5e, 3E)
            acrobatics: Training in Acrobatics (5e)
            saves: Save proficiencies (5e), such as: str, dex
            traits: Permanent effects, such as: lucky, reliable, slow-fall, spider-climb
            thief: Whether they are a thief (older editions)
            race: Their race (older editions)
            armor: What they wear (older editions)
        """
        fields = collect_given(
            name=name,
            str=strength,
            dex=dex,
            con=con,
            hp=hp,
            level=level,
            athletics=athletics,
            acrobatics=acrobatics,
            saves=saves,
            traits=traits,
            thief=thief,
            race=race,
            armor=armor,
        )
        if fields:
            saved = await self.services.climbers.create_climber(get_caller(interaction), fields)
            await self._send_panel(interaction, saved, "Saved, and active here.", fields)
        else:
            await responses.send_message(
                interaction, build_climber_picker(self.get_ruleset(interaction)), ephemeral=True
            )

    @slash_command("edit")
    @describe_climber
    @app_commands.describe(field="What to change; leave it out for the forms", value="Its new value")
    async def edit_climber(
        self,
        interaction: Interaction,
        field: autocomplete.ProfileField | None = None,
        value: str | None = None,
        climber: autocomplete.SavedClimber | None = None,
    ) -> None:
        """Change a climber. If they are on the climb here, a button updates them there too"""
        caller = get_caller(interaction)
        saved = self.services.climbers.get_by_name(caller, climber)
        if (field is None) != (value is None):
            raise UserError("Give both a field and its value, or neither to use the forms.")
        fields = PROFILE_KEYS.parse_keys({field: value}) if field else {}
        if fields:
            saved = await self.services.climbers.update_climber(caller, saved.id, fields)
        await self._send_panel(interaction, saved, "Saved." if fields else "", fields)

    @component_handler(ComponentName.UPDATE_CLIMBER)
    async def handle_update_button(self, interaction: Interaction, climber_id: int, climb_id: int) -> None:
        await self.apply_action(interaction, ProfileUpdateRequest(climber_id), ClimbReference(climb_id))

    @slash_command("show")
    @describe_climber
    async def show_climber(self, interaction: Interaction, climber: autocomplete.SavedClimber | None = None) -> None:
        """A climber's scores, and what follows from them"""
        await self._send_panel(interaction, self.services.climbers.get_by_name(get_caller(interaction), climber))

    @slash_command("list")
    async def list_climbers(self, interaction: Interaction) -> None:
        """All your climbers"""
        caller = get_caller(interaction)
        if climbers := self.services.climbers.list_saved(caller):
            message = build_climber_list(climbers, self.services.climbers.find_active(caller))
        else:
            message = build_climber_picker(self.get_ruleset(interaction))
        await responses.send_message(interaction, message, ephemeral=True)

    @slash_command("use")
    @app_commands.describe(climber="One of yours, or a ready-made one")
    async def activate_climber(self, interaction: Interaction, climber: autocomplete.SavedOrPresetClimber) -> None:
        """Choose who joins climbs for you in this server"""
        saved = await self.services.climbers.activate_climber(get_caller(interaction), climber)
        await self._send_panel(interaction, saved, "Active here.")

    @slash_command("rest")
    @describe_climber
    async def rest_climber(self, interaction: Interaction, climber: autocomplete.SavedClimber | None = None) -> None:
        """Restore a saved climber's hit points and pitons, and clear their exhaustion"""
        saved = await self.services.climbers.clear_losses(get_caller(interaction), climber)
        await responses.send_message(
            interaction, build_message(f"Rested. {format_losses(saved.profile)}"), ephemeral=True
        )

    @slash_command("delete")
    @app_commands.describe(climber="One of yours")
    async def delete_climber(self, interaction: Interaction, climber: autocomplete.SavedClimber) -> None:
        """Delete a climber for good"""
        saved = self.services.climbers.get_by_name(get_caller(interaction), climber)
        question = f"Delete {format_bold(saved.profile.name)}? This cannot be undone."
        confirmation = build_confirmation(question, "Delete", ComponentName.DELETE_CLIMBER, saved.id)
        await responses.send_message(interaction, confirmation, ephemeral=True)

    @component_handler(ComponentName.DELETE_CLIMBER)
    async def handle_delete_button(self, interaction: Interaction, climber_id: int) -> None:
        deleted = await self.services.climbers.delete_climber(get_caller(interaction), climber_id)
        await responses.edit_message(interaction, build_message(f"Deleted {format_bold(deleted.profile.name)}."))

    @slash_command("import")
    @app_commands.describe(
        file="Piton's TOML, a Foundry VTT dnd5e actor export, or D&D Beyond's character JSON",
        link="The address of a public D&D Beyond character, in place of a file",
    )
    async def import_climber(
        self, interaction: Interaction, file: discord.Attachment | None = None, link: str | None = None
    ) -> None:
        """Read a climber from a file or a D&D Beyond link, or update the one of that name"""
        beyond_id = None
        if file and not link:
            imported = await self.parse_attachment(interaction, file, import_character)
        elif link and not file:
            beyond_id = parse_character_id(link)
            imported = await self._download_character(interaction, beyond_id)
        else:
            raise UserError("Give either a file, or the link of a public D&D Beyond character.")
        saved, is_update = await self.services.climbers.import_climber(get_caller(interaction), imported, beyond_id)
        await self._send_import_panel(interaction, saved, imported, "Updated" if is_update else "Imported")

    @component_handler(ComponentName.REFRESH_CLIMBER)
    async def handle_refresh_button(self, interaction: Interaction, climber_id: int) -> None:
        caller = get_caller(interaction)
        if not (beyond_id := self.services.climbers.get_by_id(caller, climber_id).beyond_id):
            raise UserError("That climber has no D&D Beyond link. Give one to /climber import.")
        imported = await self._download_character(interaction, beyond_id)
        saved = await self.services.climbers.refresh_climber(caller, climber_id, imported)
        await self._send_import_panel(interaction, saved, imported, "Updated")

    @slash_command("export")
    @describe_climber
    async def export_climber(self, interaction: Interaction, climber: autocomplete.SavedClimber | None = None) -> None:
        """Save a climber as a TOML file"""
        responses.require_can_attach(interaction)
        profile = self.services.climbers.get_by_name(get_caller(interaction), climber).profile
        content = format_scene(Scene(party=(PartyMember(profile),))).encode()
        download = build_download(format_bold(profile.name), build_file_name(profile.name, "toml"), content)
        await responses.send_message(interaction, download, ephemeral=True)

    async def _download_character(self, interaction: Interaction, beyond_id: int) -> ImportResult:
        download = self._downloader.download_character(interaction.user.id, beyond_id)
        content = await responses.await_with_defer(interaction, download, ephemeral=True)
        return await self.run_job(interaction, partial(parse_download, content), JobKind.LIGHT, ephemeral=True)

    async def _send_import_panel(
        self, interaction: Interaction, saved: ClimberRecord, imported: ImportResult, verb: str
    ) -> None:
        preface = f"{verb} from {imported.source}.\n{format_import_warnings(imported.warnings)}".strip()
        await self._send_panel(interaction, saved, preface, saved.profile.to_dict())

    async def _send_panel(
        self, interaction: Interaction, saved: ClimberRecord, preface: str = "", saved_keys: Collection[str] = ()
    ) -> None:
        """Send the panel of `saved`, with a notice of any of `saved_keys` that the ruleset in play ignores."""
        notice = format_ignored_fields(saved.profile, self.get_ruleset(interaction), saved_keys)
        panel = self.build_panel(interaction, saved, f"{preface}\n{notice}".strip())
        await responses.send_message(interaction, panel, ephemeral=True)
