"""Benchmark cases for each command and component that needs no active climb, run by one user in one guild."""

import json
from typing import NamedTuple

from bot.parsing.pitch_lines import format_pitch_lines
from bot.parsing.scene_toml import format_scene
from rules import limits
from rules.base import replace
from rules.scene import Scene
from tests.benchmarks.climb_command_cases import select_first
from tests.benchmarks.scenes import (
    FIRST_NAME,
    build_fifty_pitch_route,
    build_largest_scene,
    build_scene,
    build_veteran,
    build_wall,
)
from tests.support.character_exports import build_foundry_actor, build_foundry_item
from tests.support.fake_discord.user import Upload

RESERVED_RECORDS = 3  # for the records that the cases create
HOUSE_RULES = b'extends = "3.5"\ntitle = "Pathfinder 1e"\n[surface_dc]\noverhang = 30\n'


class Inputs(NamedTuple):
    route: object
    sheet: bytes
    house_rules: bytes
    dice: str
    climbers: int  # the user's existing climbers
    routes: int  # the guild's existing routes


def build_input_sizes():
    """Return the scene and the other inputs of each size, by its name."""
    return {
        "small": (build_scene(build_wall(60), [build_veteran(FIRST_NAME)]), _build_small_inputs()),
        "large": (build_largest_scene(), _build_large_inputs()),
    }


def _build_small_inputs():
    return Inputs(build_wall(60), json.dumps(build_foundry_actor()).encode(), HOUSE_RULES, "1d20+5", 0, 0)


def _build_large_inputs():
    loot = [
        build_foundry_item("loot", f"Trinket {number}", description={"value": "Shiny. " * 130})
        for number in range(4_800)
    ]
    sheet = json.dumps(build_foundry_actor(*loot)).encode()
    assert 0.95 < len(sheet) / limits.MAX_FILE_BYTES <= 1
    climbers, routes = limits.MAX_CLIMBERS_PER_USER - RESERVED_RECORDS, limits.MAX_ROUTES_PER_SERVER - RESERVED_RECORDS
    house_rules = HOUSE_RULES + b"# A comment that pads the file.\n" * 6_000
    return Inputs(build_fifty_pitch_route(), sheet, house_rules, "10000d1000kh5000", climbers, routes)


def seed_records(services, user, inputs):
    for number in range(inputs.climbers):
        services.repositories.climbers.create(user.id, user.channel.guild, build_veteran(f"Spare {number}"))
    for name in (f"Spare {number}" for number in range(inputs.routes)):
        services.repositories.routes.create(user.channel.guild, user.id, name, Scene(replace(inputs.route, name=name)))


async def time_commands(measure, user, inputs):
    async def time_command(command, **options):
        return await measure(f"/{command}", user.run_command(command, **options))

    async def confirm(component, command, **options):
        prompt = await time_command(command, **options)
        await measure(component, user.click(prompt, next(iter(prompt.custom_ids))))

    await _time_climber_commands(measure, time_command, user, inputs)
    await _time_route_commands(measure, time_command, user, inputs)
    await _time_start_commands(measure, time_command, user, inputs)
    await time_command("roll", dice=inputs.dice)
    await time_command("fall", feet=str(inputs.route.length))
    await measure("help", user.click(await time_command("help"), "For GMs"))
    await time_command("rules")
    await time_command("settings", rules="3e")
    house_rules = Upload("house-rules.toml", inputs.house_rules)
    await measure("/settings house_rules", user.run_command("settings", house_rules=house_rules))
    await confirm("delete-route", "route delete", route="Typed")
    await confirm("delete-climber", "climber delete", climber="Tam")
    await confirm("forget", "forget")


async def _time_climber_commands(measure, time_command, user, inputs):
    panel = await time_command("climber create", name="Tam", dex=18)
    modal = await measure("edit-basics", user.click(panel, "Edit"))
    panel = await measure("climber-basics", user.submit(modal, hp="20"))
    modal = await measure("edit-details", user.click(panel, "Gear and details"))
    await measure("climber-details", user.submit(modal, pitons="20"))
    await time_command("climber import", file=Upload("mira.json", inputs.sheet))
    await time_command("climber use", climber="Tam")
    await time_command("climber edit", field="con", value="14")
    for command in ("show", "list", "rest", "export"):
        await time_command(f"climber {command}")
    await measure("suggestions of saved climbers", user.autocomplete("climber use", "climber", climber="a"))


async def _time_route_commands(measure, time_command, user, inputs):
    modal = await time_command("route create")
    page = await measure(
        "route-form", user.submit(modal, name="Typed", pitches=format_pitch_lines(inputs.route.pitches))
    )
    await measure("edit-route", user.click(page, "Edit"))
    unnamed_route = Upload("filed.toml", format_scene(Scene(replace(inputs.route, name=""))).encode())
    await time_command("route import", file=unnamed_route)
    prompt = await time_command("route import", file=unnamed_route)
    await measure("replace-route", user.click(prompt, "Replace"))
    await time_command("route list")
    for command in ("show", "edit", "export"):
        await time_command(f"route {command}", route="Typed")
    await measure("suggestions of routes", user.autocomplete("route show", "route", route="a"))


async def _time_start_commands(measure, time_command, user, inputs):
    await time_command("climb start", route="Typed")
    panel = await time_command("climber edit", field="hp", value="33")
    await measure("update-climber", user.click(panel, "Update on the wall"))
    for component, placeholder, options in (
        ("start-surface", "Its surface…", {"height": str(inputs.route.length)}),
        ("start-route", "Ready-made routes…", {}),
    ):
        await time_command("climb end")
        prompt = await measure("/climb start, asking", user.run_command("climb start", **options))
        await measure(component, select_first(user, prompt, placeholder))
