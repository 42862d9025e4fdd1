"""Generate docs/commands.md from the command tree: `python -m tests.scripts.generate_command_reference`."""

import asyncio
from pathlib import Path
from tempfile import TemporaryDirectory

from discord import app_commands

from tests.support.simcord_harness import run_simulated_server

REFERENCE_PATH = Path(__file__).parents[2] / "docs" / "commands.md"
INTRODUCTION = """\
# Commands

Options in **bold** are required. [Playing](playing.md) explains how they fit together, and `piton --help` lists the
terminal's commands.
"""


def format_reference(tree):
    groups = [command for command in tree.get_commands() if isinstance(command, app_commands.Group)]
    sections = {f"/{group.name}": group.commands for group in groups}
    sections["Others"] = [command for command in tree.get_commands() if command not in groups]
    return INTRODUCTION + "".join(_format_section(title, commands) for title, commands in sections.items())


def _format_section(title, commands):
    rows = (
        f"| `/{command.qualified_name}` | {command.description} | "
        f"{'<br>'.join(map(_format_option, command.parameters))} |\n"
        for command in commands
    )
    return f"\n## {title}\n\n| command | what it does | options |\n|---|---|---|\n{''.join(rows)}"


def _format_option(option):
    name = f"**{option.display_name}**" if option.required else f"*{option.display_name}*"
    choices = f" ({', '.join(choice.name for choice in option.choices)})" if option.choices else ""
    return f"{name}: {option.description}{choices}"


async def _write_reference():
    with TemporaryDirectory() as directory:
        async with run_simulated_server(Path(directory) / "piton.db") as server:
            REFERENCE_PATH.write_text(format_reference(server.bot.tree), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(_write_reference())
