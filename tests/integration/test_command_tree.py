"""The command tree, autocomplete and /help."""

import re

from discord import app_commands

from bot.presets import load_preset_climbers
from rules.rulesets import RULESETS
from tests.support.play_steps import create_route


def count_command_characters(node):
    character_count = sum(len(str(node.get(key, ""))) for key in ("name", "description", "value"))
    return character_count + sum(map(count_command_characters, (*node.get("options", ()), *node.get("choices", ()))))


def walk_nodes(nodes):
    for node in nodes:
        yield node
        yield from walk_nodes(node.get("options", ()))


def get_leaf_commands(server):
    leaf_commands = (item for item in server.bot.tree.walk_commands() if isinstance(item, app_commands.Command))
    return {command.qualified_name: command for command in leaf_commands}


def list_sync_payloads(server):
    return [request.json for request in server.requests if request.method == "PUT" and "commands" in request.path]


async def test_the_tree_is_within_discords_limits_and_every_node_has_a_description(server):
    (tree,) = list_sync_payloads(server)
    assert len(tree) <= 100 and all(count_command_characters(command) <= 8000 for command in tree)
    for node in walk_nodes(tree):
        options, choices = node.get("options", []), node.get("choices", [])
        assert re.fullmatch("[a-z_-]{1,32}", node["name"])
        assert 1 < len(node["description"]) <= 100 and not node["description"].endswith("…"), node["name"]
        assert len({option["name"] for option in options}) == len(options) <= 25
        assert len(choices) <= 25 and not (choices and node.get("autocomplete"))
        assert all(len(choice["name"]) <= 100 and len(str(choice["value"])) <= 100 for choice in choices)
        required = [option.get("required", False) for option in options]
        assert required == sorted(required, reverse=True)


async def test_commands_are_synced_only_when_they_have_changed(server, monkeypatch):
    await server.restart_bot()
    assert len(list_sync_payloads(server)) == 1
    monkeypatch.setattr("bot.cogs.gm.GmCog.__cog_group_description__", "New description")
    await server.restart_bot()
    assert len(list_sync_payloads(server)) == 2


async def test_the_bot_needs_no_privileged_intent(server):
    intents = server.bot.intents
    assert not (intents.members or intents.presences or intents.message_content)


async def test_help_names_only_commands_and_options_that_exist(server, ann):
    player_help = await ann("help")
    pages = [player_help.text, (await ann.click_button("For GMs", player_help.message)).text]
    assert player_help.ephemeral and pages[1] == (await ann("help", page="gms")).text != pages[0]
    commands_by_name, mentioned_commands = (
        get_leaf_commands(server),
        re.findall(r"/((?:climb|climber|effect|gm|party|route) \w+|\w+)", " ".join(pages)),
    )
    assert len(mentioned_commands) > 20 and set(mentioned_commands) <= commands_by_name.keys()
    assert {name for name in commands_by_name if name.startswith("gm ")} <= set(mentioned_commands)
    options = {parameter.display_name for command in commands_by_name.values() for parameter in command.parameters}
    assert set(re.findall(r"(\w+):[A-Za-z]", " ".join(pages))) <= options


async def test_every_autocomplete_option_returns_suggestions(party, server, ann):
    await create_route(ann, "Crag", "10 rock")
    await ann("effect add", effect="Rage")
    await server.gm("gm hazard", add="Rockfall: 1d6")
    for name, command in get_leaf_commands(server).items():
        for parameter in command.parameters:
            if parameter.autocomplete:
                user = server.admin if name == "settings" else ann
                assert await user.get_suggestions(name, parameter.display_name), (name, parameter.name)


async def test_climbers_are_suggested_to_those_who_can_use_them(party, server, gm, ann):
    assert list(await ann.get_suggestions("climb roll", "climber")) == ["Ada"]
    assert list(await gm.get_suggestions("climb roll", "climber")) == ["Ada", "Bo"]
    assert list(await ann.get_suggestions("climb belay", "other", "B")) == ["Bo"]
    assert list(await ann.get_suggestions("climber show", "climber")) == ["Ada"]
    assert list(await ann.get_suggestions("climb join", "climber")) == [
        "Ada",
        *(item.name for item in load_preset_climbers()),
    ]
    assert not await ann.with_channel(server.create_thread()).get_suggestions("climb roll", "climber")


async def test_suggestions_follow_the_active_ruleset_or_the_rules_option(ann):
    assert list((await ann.get_suggestions("climb start", "rules")).values()) == list(RULESETS)
    assert list(await ann.get_suggestions("climb start", "surface", "dungeon")) == ["rough, DC 15 · A dungeon wall"]
    for rules_input in ("bx", "B/X"):
        assert list(await ann.get_suggestions("climb start", "surface", "dungeon", rules=rules_input)) == [
            "rough · A dungeon wall"
        ]
    fields = await ann.get_suggestions("climber edit", "field")
    assert "acrobatics" in fields and "thief" not in fields
