"""A fake Discord on 127.0.0.1, and the bot as a real process connected to it.

async with fake_discord(guilds=10, shards=2) as discord, BotProcess(discord, directory) as bot:
    await bot.wait_until_ready()
    ann = User(discord, 1, discord.get_channel(guild=3))
    card = await ann.run_command("climb start", height=60, dc=15).wait_for_reply()
    await ann.click(card, "Next round").wait_for_response()
"""
