import pytest

from tests.support.fake_discord.bot_process import BotProcess
from tests.support.fake_discord.server import run_fake_discord
from tests.support.fake_discord.user import Upload, User


@pytest.mark.parametrize("address", [None, "http://example.invalid"])
async def test_the_launcher_runs_nothing_without_the_fakes_address(tmp_path, address):
    async with (
        run_fake_discord() as discord,
        BotProcess(discord, tmp_path, module="this", LOOPBACK_DISCORD=address) as run,
    ):
        assert await run.wait_for_exit() == 1
        assert run.log.startswith("LOOPBACK_DISCORD must be")


async def test_every_kind_of_interaction_reaches_a_real_process(tmp_path):
    async with run_fake_discord() as discord, BotProcess(discord, tmp_path) as bot:
        await bot.wait_until_ready()
        ann = User(discord, 1, discord.get_channel())

        sheet = Upload("bran.toml", b'[[climbers]]\nname = "Bran"\n')
        assert "Bran" in (await ann.run_command("climber import", file=sheet).wait_for_reply()).text

        choices = (await ann.autocomplete("climb join", "climber", climber="Br").wait_for_response())["data"]["choices"]
        assert "Bran" in [choice["value"] for choice in choices]

        prompt = await ann.run_command("climb start", height=60).wait_for_reply()
        card = await ann.select(prompt, next(iter(prompt.custom_ids)), "rock").wait_for_followup()
        assert card.files["picture.png"].startswith(b"\x89PNG")

        bea = User(discord, 2, ann.channel)
        picker = await bea.click(card, "Join").wait_for_reply()
        opener = bea.click(picker, list(picker.custom_ids)[-1])
        await opener.wait_for_response()
        await bea.submit(opener, name="Mira").wait_for_reply()
        assert "Mira" in discord.list_public_messages(ann.channel)[-1].text
