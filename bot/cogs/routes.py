"""The `/route` commands, which manage a scope's saved routes."""

from functools import partial
from pathlib import PurePath

import discord
from discord import app_commands
from discord.ext import commands

from bot.client import responses
from bot.client.bot import Interaction, get_caller
from bot.client.component_router import component_handler, get_modal_values
from bot.client.error_handling import slash_command
from bot.cogs.autocomplete import RouteName, RulesetName
from bot.cogs.base import PitonCog
from bot.cogs.climb import ClimbCog
from bot.cogs.command_options import Length, parse_ruleset_option, share_descriptions
from bot.formatting.design import format_wall_name
from bot.formatting.text import build_file_name, format_bold, truncate_text
from bot.parsing.fields import parse_name, parse_number
from bot.parsing.modals import parse_route_modal
from bot.parsing.scene_toml import format_scene, parse_scene_file
from bot.services.design import DesignService
from bot.services.drafts import RouteImport
from bot.services.routes import RouteImported, RouteRecord
from bot.views.component_ids import ComponentName
from bot.views.components import Message, build_confirmation, build_download, build_message
from bot.views.design import build_design_message, decode_wall
from bot.views.routes import build_route_list, build_route_modal, build_route_page, build_route_values
from bot.workers.design_job import build_design_report
from bot.workers.pool import JobKind
from rules import limits
from rules.base import replace
from rules.errors import UserError

SAVED_NOTICE = "Saved. It is private to you and the server's GMs until it is climbed."

describe_route = share_descriptions(route="Its name")


class RoutesCog(PitonCog, commands.GroupCog, group_name="route", group_description="Walls prepared ahead of the game"):
    @slash_command("create")
    async def create_route(self, interaction: Interaction) -> None:
        """Prepare a route, one pitch a line"""
        await interaction.response.send_modal(build_route_modal({}, 0))

    @slash_command("edit")
    @describe_route
    async def edit_route(self, interaction: Interaction, route: RouteName) -> None:
        """Change a route of yours, or make your own copy of another"""
        record = self.services.routes.get_by_name(get_caller(interaction), route)
        record.require_readable("edit")
        route_id = record.id if record.id and record.is_editable else 0
        await interaction.response.send_modal(build_route_modal(build_route_values(record), route_id))

    @component_handler(ComponentName.EDIT_ROUTE)
    async def handle_edit_button(self, interaction: Interaction, route_id: int, draft_id: int) -> None:
        caller = get_caller(interaction)
        if draft_id:
            values = self.services.drafts.get_modal_values(caller, draft_id)
        else:
            values = build_route_values(self.services.routes.get_editable(caller, route_id))
        await interaction.response.send_modal(build_route_modal(values, route_id))

    @component_handler(ComponentName.ROUTE_MODAL)
    async def handle_route_modal(self, interaction: Interaction, route_id: int) -> None:
        values = get_modal_values(interaction)
        try:
            route, ruleset_key = parse_route_modal(values)
            record = await self.services.routes.save_route(
                get_caller(interaction), route_id or None, route, ruleset_key
            )
        except UserError as error:
            await self.reject_modal(interaction, error, values, ComponentName.EDIT_ROUTE, route_id)
        else:
            await responses.send_message(
                interaction, self._build_page(interaction, record, SAVED_NOTICE), ephemeral=True
            )

    @slash_command("design")
    async def design_route(
        self,
        interaction: Interaction,
        risk: app_commands.Range[float, 0.1, 50.0],
        height: Length | None = None,
        rules: RulesetName | None = None,
    ) -> None:
        """Find walls that are as dangerous to your party as you choose

        Args:
            risk: The chance that someone is knocked out, in per cent
            height: Only walls of this height
            rules: The edition, if not the server's
        """
        feet = None if height is None else parse_number("height", height)
        climb = DesignService(self.services).build_party_scenario(get_caller(interaction), parse_ruleset_option(rules))
        job = partial(build_design_report, climb, risk / 100, feet, responses.can_attach(interaction))
        design, image = await self.run_job(interaction, job, JobKind.EXACT, ephemeral=True)
        await responses.send_message(interaction, build_design_message(climb, design, feet, image), ephemeral=True)

    @component_handler(ComponentName.SAVE_DESIGN)
    async def handle_save_design_button(
        self, interaction: Interaction, height: int, dc: int, choices_crc: int, dice_count: int, chance: int
    ) -> None:
        route, ruleset_key = decode_wall(height, dc, choices_crc, dice_count, chance)
        route = replace(route, name=truncate_text(format_wall_name(route.pitches[0]), limits.MAX_NAME_LENGTH))
        record = await self.services.routes.save_route(get_caller(interaction), None, route, ruleset_key)
        await responses.send_message(interaction, self._build_page(interaction, record, SAVED_NOTICE), ephemeral=True)

    @component_handler(ComponentName.START_DESIGN)
    async def handle_start_design_button(
        self, interaction: Interaction, height: int, dc: int, choices_crc: int, dice_count: int, chance: int
    ) -> None:
        caller, (route, ruleset_key) = get_caller(interaction), decode_wall(height, dc, choices_crc, dice_count, chance)
        draft_id = await DesignService(self.services).save_start_draft(caller, route, ruleset_key)
        result = await self.services.climb_start.resume_start(caller, draft_id)
        climb_cog = self.bot.cogs[ClimbCog.__cog_name__]
        assert isinstance(climb_cog, ClimbCog)
        await climb_cog.send_start_result(interaction, result)

    @slash_command("list")
    async def list_routes(self, interaction: Interaction) -> None:
        """The routes that you can use here"""
        summaries = self.services.routes.list_by_label(get_caller(interaction))
        await responses.send_message(interaction, build_route_list(summaries), ephemeral=True)

    @slash_command("show")
    @describe_route
    async def show_route(self, interaction: Interaction, route: RouteName) -> None:
        """A route's pitches and picture, for your eyes only"""
        record = self.services.routes.get_by_name(get_caller(interaction), route)
        await responses.send_message(interaction, self._build_page(interaction, record), ephemeral=True)

    @slash_command("delete")
    @describe_route
    async def delete_route(self, interaction: Interaction, route: RouteName) -> None:
        """Delete a route for good. Climbs of it are kept"""
        record = self.services.routes.get_by_name(get_caller(interaction), route)
        if not (record.id and record.is_editable):
            raise UserError("Only its author or a server GM can delete a route, and no one a ready-made one.")
        question = f"Delete {format_bold(record.route.name)}? This cannot be undone."
        confirmation = build_confirmation(question, "Delete", ComponentName.DELETE_ROUTE, record.id)
        await responses.send_message(interaction, confirmation, ephemeral=True)

    @component_handler(ComponentName.DELETE_ROUTE)
    async def handle_delete_button(self, interaction: Interaction, route_id: int) -> None:
        deleted = await self.services.routes.delete_route(get_caller(interaction), route_id)
        await responses.edit_message(interaction, build_message(f"Deleted {format_bold(deleted.route.name)}."))

    @slash_command("import")
    @app_commands.describe(file="A scene in TOML")
    async def import_route(self, interaction: Interaction, file: discord.Attachment) -> None:
        """Read a route from a file, or update yours of that name"""
        scene = await self.parse_attachment(interaction, file, parse_scene_file)
        if not scene.route:
            raise UserError("This file has no [[pitches]]. If it holds a climber, use /climber import.")
        name = scene.route.name or parse_name(PurePath(file.filename).stem[: limits.MAX_NAME_LENGTH])
        upload = RouteImport(replace(scene.route, name=name), scene)
        result = await self.services.routes.import_route(get_caller(interaction), upload)
        if isinstance(result, RouteImported):
            message = self._build_import_page(interaction, result)
        else:
            question = (
                f"This file gives its route no name, and you have one named {format_bold(result.route_name)} already. "
                "Replace it? This cannot be undone. To keep both, rename the file or give it a `name`."
            )
            message = build_confirmation(question, "Replace", ComponentName.REPLACE_ROUTE, result.draft_id)
        await responses.send_message(interaction, message, ephemeral=True)

    @component_handler(ComponentName.REPLACE_ROUTE)
    async def handle_replace_button(self, interaction: Interaction, draft_id: int) -> None:
        result = await self.services.routes.confirm_import(get_caller(interaction), draft_id)
        await responses.edit_message(interaction, self._build_import_page(interaction, result))

    @slash_command("export")
    @describe_route
    async def export_route(self, interaction: Interaction, route: RouteName) -> None:
        """Save a route as a TOML file"""
        responses.require_can_attach(interaction)
        record = self.services.routes.get_by_name(get_caller(interaction), route)
        record.require_readable("export")
        name, content = record.route.name, format_scene(record.scene).encode()
        download = build_download(format_bold(name), build_file_name(name, "toml"), content)
        await responses.send_message(interaction, download, ephemeral=True)

    def _build_import_page(self, interaction: Interaction, result: RouteImported) -> Message:
        preface = "Updated your route of this name." if result.is_update else SAVED_NOTICE
        if result.has_ignored_party:
            preface += " A route has no climbers, so the file's were left out."
        return self._build_page(interaction, result.record, preface)

    def _build_page(self, interaction: Interaction, record: RouteRecord, preface: str = "") -> Message:
        caller = get_caller(interaction)
        settings = self.services.settings.get_settings(caller.scope_id)
        return build_route_page(
            record,
            settings.rules,
            default_house_rules=settings.options.house_rules,
            show_hidden=record.is_editable or caller.is_server_gm,
            with_image=responses.can_attach(interaction),
            preface=preface,
        )
