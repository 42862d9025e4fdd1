"""The limits on stored steps: for a user in a minute, and for a climb."""

from bot.app import create_bot
from bot.storage import climbs
from tests.support.play_steps import read_log
from tests.support.simcord_harness import get_buttons


def test_the_bot_limits_a_user_to_60_steps_a_minute(tmp_path):
    services = create_bot(tmp_path / "other.db").services
    services.close()
    assert services.max_steps_per_minute == 60


async def test_a_user_over_the_rate_limit_is_refused_until_a_step_expires(party, server, gm, ann):
    await server.env.advance_time(60)
    server.bot.services.max_steps_per_minute = 3
    await gm("gm set", climber="Ada", height=10)
    await server.env.advance_time(30)
    assert (await gm("gm set", climber="Nobody", height=20)).error_message  # a refusal is not counted
    await gm("gm set", climber="Ada", height=20)
    await gm("climb undo")
    other_server = server.create_server()
    for reply in (
        await gm("climb next"),
        await gm("climb undo"),
        await other_server.add_member(gm)("climb start", dc=10, join=False),
    ):
        assert "more than 3 actions in a minute" in reply.error_message
    assert (await ann.click_button("Roll")).changed
    assert "Ada" in (await gm("climb status")).text
    await server.env.advance_time(30)
    assert (await gm("gm set", climber="Ada", height=30)).changed
    assert "more than 3 actions" in (await gm("climb undo")).error_message


async def test_a_climb_at_its_step_limit_can_only_be_ended(party, server, gm, ann, monkeypatch):
    monkeypatch.setattr(climbs, "MAX_STEPS_PER_CLIMB", server.get_climb_record().revision + 1)
    assert (await ann.click_button("Roll")).changed
    for command in ("climb next", "climb undo"):
        assert "End it with /climb end" in (await gm(command)).error_message
    assert "The climb ends" in (await gm("climb end")).text
    assert "reached its limit" in (await gm("climb undo")).error_message
    assert "**Ada** joins" in await read_log(gm)


async def test_a_climb_at_its_step_limit_can_be_replaced(party, server, gm, monkeypatch):
    full_record = server.get_climb_record()
    monkeypatch.setattr(climbs, "MAX_STEPS_PER_CLIMB", full_record.revision)
    confirmation = await gm("climb start", dc=10, join=False)
    [label] = [label for label in get_buttons(confirmation.message) if label.startswith("End")]
    await gm.click_button(label, confirmation.message)
    assert server.get_climb_record().id == full_record.id + 1
