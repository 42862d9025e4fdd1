"""Buttons, menus and drafts that release 0.1.0 left open still work.

The bot of 0.1.0 wrote `0.1.0-open.db.gz`, which is never recorded again. Climb 1 is in `channel`, at revision 17:
Ada (ann) has kept 5 damage, holds a grant and asks to rope up with Bo (bob); Fay (bob) asks to haul Cy (admin), who is
stuck; Eve (admin) has a waiver; Di (admin) left with 20 damage. In `second_channel`, Bo fell and broke an arm.
Draft 1 is the GM's /climb start, and draft 2 is ann's rejected route form.
"""

import gzip
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.simcord_harness import get_buttons, get_select_menus, get_text

FIXTURE_DIRECTORY = Path(__file__).parent / "fixtures"
ROPE_CRC, HAUL_CRC, ADA_CRC = 1993502710, 1129199031, 3100888287
TEMPORARY_ID_OFFSET = 2**62


def replace_ids(path, new_ids):
    """Replace each Discord ID in the database at `path` that is a key of `new_ids`."""

    def replace_value(value):
        if isinstance(value, str):
            return re.sub(r"\d+", lambda match: str(replace_value(int(match[0]))), value)
        return new_ids.get(value, value)

    with closing(sqlite3.connect(path)) as db, db:
        db.create_function("replace_value", 1, replace_value)
        for (table,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            columns = [row[1] for row in db.execute(f'PRAGMA table_info("{table}")')]
            assignments = ", ".join(f'"{column}" = replace_value("{column}")' for column in columns)
            db.execute(f'UPDATE "{table}" SET {assignments}')


@pytest.fixture(autouse=True)
async def second_channel(server, tmp_path):
    """Restart the bot on the fixture database, post the card of climb 1, and return the channel of climb 2."""
    channel = server.guild.create_text_channel("second")
    old_ids = json.loads((FIXTURE_DIRECTORY / "0.1.0-open.json").read_text())
    path = tmp_path / "open.db"
    path.write_bytes(gzip.decompress((FIXTURE_DIRECTORY / "0.1.0-open.db.gz").read_bytes()))
    entities = {"guild": server.guild, "channel": server.channel, "second_channel": channel}
    entities |= {"gm": server.gm, "ann": server.ann, "bob": server.bob, "admin": server.admin}
    # A new ID can equal another entity's old ID, and SQLite checks UNIQUE after each row, so use temporary IDs.
    replace_ids(path, {old_id: old_id + TEMPORARY_ID_OFFSET for old_id in old_ids.values()})
    replace_ids(path, {old_ids[key] + TEMPORARY_ID_OFFSET: entity.id for key, entity in entities.items()})
    server.database = path
    await server.restart_bot()
    await server.gm("climb status")
    return channel


def count_accept_buttons(server):
    return sum(bool(re.fullmatch(r"answer:1:\d+:1", each)) for each in get_buttons(server.get_card()).values())


async def select_value(user, custom_id, value):
    """Send `value` for the select menu `custom_id`, from a new private message."""
    return await user.send_custom_id(custom_id, (await user.click_button("More")).message, value=value)


async def test_card_and_menus_emit_the_released_custom_ids(server):
    card = get_buttons(server.get_card())
    assert {"roll:1:1", "join:1", "next:1:17:1", "odds:1", "more:1"} <= set(card.values())
    assert count_accept_buttons(server) == 2
    gm_menu = (await server.gm.click_button("More")).message
    assert {"next:1:17:5", "undo:1:17", "end:1:17"} <= set(get_buttons(gm_menu).values())
    assert "Ada" in get_select_menus(gm_menu)["act-for:1"].values()
    moves = get_select_menus((await server.ann.click_button("More")).message)
    assert "Hold still" in moves[f"move:1:{ADA_CRC}:0"].values()
    assert "Belay Bo" in moves[f"move:1:{ADA_CRC}:1"].values()


async def test_rope_request_is_accepted(server):
    await server.bob.send_custom_id(f"answer:1:{ROPE_CRC}:1")
    assert "Ada unties" in (await server.ann("climb untie")).text


async def test_rope_request_is_declined(server):
    await server.bob.send_custom_id(f"answer:1:{ROPE_CRC}:0")
    assert count_accept_buttons(server) == 1
    assert (await server.ann("climb untie")).error_message


async def test_haul_request_is_accepted(server):
    await server.admin.send_custom_id(f"answer:1:{HAUL_CRC}:1")
    server.script_dice(*[10] * 20)
    assert "Cy is hauled" in (await server.gm("climb next")).text


async def test_grant_applies_to_the_next_roll(server):
    server.script_dice(1, 7)
    assert "Ada climbs 12 ft" in (await server.ann.send_custom_id("roll:1:1")).text


async def test_waiver_applies_only_to_its_climber(server):
    assert "needs Dexterity 15" in (await server.admin("climb roll", climber="Cy")).error_message
    server.script_dice(10)
    assert "Eve climbs 10 ft" in (await server.admin("climb roll", climber="Eve")).text


async def test_departed_climber_rejoins_with_their_damage(server):
    assert "Di 0 ft · 10/30 hp" in (await server.admin("climb join", climber="Di")).text


async def test_kept_losses_are_not_applied_twice(server):
    await server.gm("gm hit", climber="Ada", damage="2", saves=False)
    await server.gm("climb end")
    assert {"keep:1", "log:1"} <= set(get_buttons(server.get_card()).values())
    assert "Ada: 23/30 hp" in (await server.ann.send_custom_id("keep:1")).text


async def test_injury_from_the_last_fall_is_softened(server, second_channel):
    gm = server.gm.with_channel(second_channel)
    assert "13/14 · broken arm" in (await gm("climb status")).text
    softened = (await gm("gm soften", climber="Bo")).text
    assert "cancels" in softened and "13/14 · broken arm" not in softened


@pytest.mark.parametrize(
    ("custom_id", "expected"),
    [("next:1:17:1", "Round 2"), ("undo:1:17", "GM takes back"), ("end:1:17", "Ada ended at 0 ft")],
)
async def test_gm_buttons_accept_the_stored_revision(server, custom_id, expected):
    assert (await server.gm.send_custom_id(custom_id)).changed
    assert expected in get_text(server.get_card())


@pytest.mark.parametrize(
    ("menu_index", "value", "expected"), [(0, "Hold still", "Ada holds still"), (1, "Belay Bo", "Ada belays Bo")]
)
async def test_move_menu_accepts_its_values(server, menu_index, value, expected):
    await select_value(server.ann, f"move:1:{ADA_CRC}:{menu_index}", value)
    assert expected in get_text(server.get_card())


async def test_start_draft_starts_its_climb(server):
    confirmation = await select_value(server.gm, "start-surface:1", "rock")
    assert "start-over:3:1" in get_buttons(confirmation.message).values()
    await server.gm.send_custom_id("start-over:3:1", confirmation.message)
    assert "40 ft up · rock" in get_text(server.get_card())


async def test_rejected_form_reopens_with_its_values(server):
    reply = await server.ann.send_custom_id("edit-route:0:2")
    assert reply.result.modal["custom_id"] == "route-form:0"
    assert (reply.modal_fields["name"], reply.modal_fields["pitches"]) == ("Crag", "20 nonsense")
    assert {"direction", "drop", "rules"} <= reply.modal_fields.keys()
    assert "Saved" in (await server.ann.submit_modal(reply, name="Crag", pitches="20 rock")).text
