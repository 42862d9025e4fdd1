"""Behaviour of the real Discord that the loopback fake reproduces and simcord does not."""

import pytest
from discord import Permissions

from tests.support.fake_discord.models import wait_until
from tests.system.environment import use_shared_loop

CANNOT_SEND = Permissions(view_channel=True, attach_files=True)
INACCESSIBLE_CHANNELS = [
    pytest.param({"permissions": Permissions.none()}, id="no View Channel"),
    pytest.param({"thread": True, "private": True}, id="private thread"),
]


@use_shared_loop
async def test_a_pasted_command_with_choice_labels_starts_a_climb(live_environment):
    party = await live_environment.start_climb()
    await party.gm.run_command("climb end").wait_for_reply()
    rules = await party.gm.get_choice_label("climb start", "rules", "bx")
    surface = await party.gm.get_choice_label("climb start", "surface", "rough")
    await party.gm.run_command("climb start", rules=rules, surface=surface, join=False).wait_for_reply()
    assert (party.record.climb.rules, party.record.climb.route.pitches[0].surface) == ("bx", "rough")


@use_shared_loop
async def test_the_same_move_can_be_chosen_again_from_one_menu(live_environment):
    party = await live_environment.start_climb()
    (player,) = party.players
    menu, placeholder = await player.click(party.card, "More").wait_for_reply(), f"Player {player.id} can…"
    for round_number in (1, 2):
        await player.select(menu, placeholder, "Hold still").wait_for_followup()
        assert not menu.selections and party.record.climb.climbers[0].holding
        await player.select(menu, placeholder, "Stop holding still").wait_for_followup()
        await party.wait_until_published()
        await party.play_round()
        assert party.record.climb.rounds == round_number


@use_shared_loop
async def test_a_refused_choice_can_be_chosen_again(live_environment):
    user = live_environment.create_user()
    prompt = await user.run_command("climb start", height=40).wait_for_reply()
    await user.run_command("climb start", height=50).wait_for_reply()
    for _ in range(2):
        assert "used already" in (await user.select(prompt, "Its surface…", "rock").wait_for_followup()).text


@use_shared_loop
@pytest.mark.parametrize("thread", [False, True])
async def test_without_send_messages_pictures_are_omitted_and_downloads_refused(live_environment, thread):
    user = live_environment.create_user(permissions=CANNOT_SEND, thread=thread)
    await user.run_command("climber create", name="Ada").wait_for_reply()
    card = await user.run_command("climb start", height=60, surface="ladder").wait_for_reply()
    assert "Roll" in card.custom_ids
    assert "**Ada** climbs" in (await user.click(card, "Roll").wait_for_reply()).text
    route = (await user.autocomplete("route show", "route", route="").wait_for_response())["data"]["choices"][0][
        "value"
    ]
    for reply in (
        card,
        await user.run_command("climb odds").wait_for_reply(),
        await user.run_command("route show", route=route).wait_for_reply(),
    ):
        assert "⚠️" not in reply.text and not reply.files and "attachment://" not in str(reply.components)
    for command, options in (("climb log", {}), ("climber export", {}), ("route export", {"route": route})):
        error_reply = await user.run_command(command, **options).wait_for_reply()
        assert error_reply.ephemeral and "Send Messages and Attach Files" in error_reply.text


@use_shared_loop
@pytest.mark.parametrize(("status", "code"), [(400, 20009), (403, 400001), (413, 40005)])
async def test_a_card_whose_upload_is_refused_is_sent_without_its_picture(live_environment, status, code):
    party = await live_environment.start_climb()
    live_environment.discord.inject_fault("callback", status, code)
    card = await party.click_next_round().wait_for_reply()
    assert party.count_announcements(1) == 1 and not card.files


@use_shared_loop
async def test_a_slow_download_does_not_miss_the_response_deadline(live_environment):
    party = await live_environment.start_climb()
    live_environment.discord.slow_uploads.add(party.gm.channel.id)
    assert (await party.players[0].run_command("climber export").wait_for_reply()).files


@use_shared_loop
@pytest.mark.parametrize("channel", INACCESSIBLE_CHANNELS)
async def test_a_command_retires_a_recent_card_without_channel_access(live_environment, channel):
    party = await live_environment.start_climb(**channel)
    await party.gm.run_command("climb next").wait_for_reply()
    await wait_until(lambda: [message for message in party.messages if message.custom_ids] == [party.card])


async def test_cards_from_before_a_restart_are_retired_by_a_click(environment):
    async with environment.run_bot():
        clicked, superseded, visible = [
            await environment.start_climb(thread=True, private=private) for private in (True, True, False)
        ]
    async with environment.run_bot():
        old_card = clicked.card
        await clicked.play_round()
        assert not old_card.custom_ids

        old_card = superseded.card
        await superseded.gm.run_command("climb next").wait_for_reply()
        await superseded.wait_until_published()
        assert "nothing has changed" in (await superseded.gm.click(old_card, "Next round").wait_for_followup()).text
        assert not old_card.custom_ids and "joins" in old_card.text

        old_card = visible.card
        await visible.gm.run_command("climb next").wait_for_reply()
        await wait_until(lambda: not old_card.custom_ids)


@use_shared_loop
async def test_a_card_at_its_edit_limit_is_posted_again(live_environment):
    party = await live_environment.start_climb()
    old_card = party.card
    live_environment.discord.edit_limited.add(old_card.id)
    new_card = await party.players[0].click(old_card, "Roll").wait_for_reply()
    assert new_card is party.card is not old_card and party.count_announcements(1) == 1


@use_shared_loop
async def test_a_replaced_climb_at_its_edit_limit_is_still_summarised(live_environment):
    party = await live_environment.start_climb()
    live_environment.discord.edit_limited.add(party.card.id)
    offer = await party.gm.run_command("climb start", dc=10, join=False).wait_for_reply()
    party.gm.click(offer, "End it and start")
    await wait_until(lambda: any("Keep" in message.custom_ids for message in party.messages))


@use_shared_loop
@pytest.mark.parametrize("has_later_step", [False, True])
async def test_a_deferred_command_notifies_the_next_players_once(live_environment, has_later_step):
    party = await live_environment.start_climb(2)
    first, second = party.players
    await party.gm.run_command("gm auto", on=True).wait_for_reply()
    await party.wait_until_published()
    slow_edit = live_environment.discord.inject_fault("callback", blocked=True)
    first.click(party.card, "Roll")
    await slow_edit.triggered.wait()
    await second.run_command("climb roll").wait_for_response()
    if has_later_step:
        await party.gm.run_command("gm rests", allowed=False).wait_for_response()
    slow_edit.release.set()
    await wait_until(lambda: party.record.published_revision == party.record.revision)
    assert [message.notified for message in party.messages if message.notified] == [{first.id, second.id}]


@pytest.mark.parametrize(("status", "code"), [(400, 50035), (403, 50001)])
async def test_a_refused_sync_is_logged_and_the_existing_commands_keep_working(environment, status, code):
    async with environment.run_bot():
        environment.discord.commands = [
            command for command in environment.discord.commands if command["name"] != "help"
        ]
    environment.discord.inject_fault("sync", status, code)
    async with environment.run_bot() as bot:
        (line,) = (line for line in bot.log.splitlines() if "refused the slash commands" in line)
        assert "ERROR" in line and str(code) in line
        assert "Could not connect" not in bot.log and "Synced" not in bot.log
        assert "d20" in (await environment.create_user().run_command("roll", dice="d20").wait_for_reply()).text
