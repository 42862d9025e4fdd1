"""A killed process loses nothing even without fsync, so these tests read the setting that survives a power cut."""

import asyncio
import threading
from contextlib import suppress

SYNCHRONOUS_FULL = 2


async def test_every_step_is_committed_off_the_event_loop_with_an_fsync(party, server, gm, ann):
    db, statements = server.bot.services.db, []
    [(synchronous,)] = db.execute("PRAGMA synchronous")
    db.conn.set_trace_callback(lambda sql: statements.append((sql, threading.current_thread())))
    await ann.click_button("Roll")
    await gm.click_button("Next round")
    await gm("climb undo")
    step_settings = []
    for sql, thread in statements:
        if sql.startswith("PRAGMA synchronous = "):
            synchronous = ["OFF", "NORMAL", "FULL"].index(sql.split()[-1])
        elif sql.startswith("INSERT INTO steps"):
            step_settings.append((synchronous, thread is threading.main_thread()))
    assert step_settings == [(SYNCHRONOUS_FULL, False)] * 3


async def test_a_slow_write_after_a_delivery_is_not_a_delivery_failure(party, server, ann, monkeypatch):
    climbs, timeouts = server.bot.services.climbs, []
    create_timeout, mark_published = asyncio.timeout, climbs.mark_published

    def record_timeout(delay):
        timeouts.append(create_timeout(delay))
        return timeouts[-1]

    async def expire_timeouts_and_mark(*arguments):
        assert timeouts
        for timeout in timeouts:
            with suppress(RuntimeError):  # its context has exited
                timeout.reschedule(0)
        await mark_published(*arguments)

    monkeypatch.setattr(asyncio, "timeout", record_timeout)
    monkeypatch.setattr(climbs, "mark_published", expire_timeouts_and_mark)
    assert "⚠️" not in (await ann.click_button("Roll")).text
    record = server.get_climb_record()
    assert record.published_revision == record.revision
