"""`/help` names only commands that exist, as mentions."""

import re

import pytest

from tests.support.simcord_harness import get_markdown


@pytest.mark.parametrize("page", ["players", "gms"])
async def test_every_command_in_help_is_a_mention_of_a_registered_command(server, ann, page):
    markdown = get_markdown((await ann("help", page=page)).message)
    mentions = re.findall(r"</([a-z -]+):(\d+)>", markdown)
    command_ids = {command.name: command.id for command in await server.bot.tree.fetch_commands()}
    leaf_names = {each.qualified_name for each in server.bot.tree.walk_commands() if not hasattr(each, "commands")}
    assert "`/" not in markdown and "climb end" in dict(mentions)
    assert {name for name, _ in mentions} <= leaf_names
    assert all(int(command_id) == command_ids[name.split()[0]] for name, command_id in mentions)
