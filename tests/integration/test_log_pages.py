"""A log is read from the database in pages."""

import pytest

from tests.support.play_steps import read_log


@pytest.mark.parametrize("page_size", [1, 2, 3])
async def test_a_log_does_not_depend_on_the_page_size(party, gm, monkeypatch, page_size):
    for _ in range(2):
        await gm("climb next")
    expected_log = await read_log(gm)
    monkeypatch.setattr("bot.services.climbs.LOG_PAGE_SIZE", page_size)
    assert "Round 2" in expected_log and await read_log(gm) == expected_log
