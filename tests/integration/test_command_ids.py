async def test_command_ids_match_discord_after_a_sync_and_after_a_fetch(server):
    expected_ids = {command.name: command.id for command in await server.bot.tree.fetch_commands()}
    assert "climb" in expected_ids and server.bot.command_ids == expected_ids
    await server.restart_bot()
    assert server.bot.command_ids == expected_ids
