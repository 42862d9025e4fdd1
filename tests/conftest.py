import pytest

from tests.support.simcord_harness import run_simulated_server


@pytest.fixture(autouse=True)
def block_dnd_beyond(monkeypatch):
    """Remove the real URL, so that a download raises `NameError` unless the test sets its own loopback URL."""
    monkeypatch.delattr("bot.importers.dnd_beyond_download.CHARACTER_URL")


@pytest.fixture
async def server(tmp_path, monkeypatch):
    # The rendering caches are process-wide, so they need no warm-up for each test's bot.
    monkeypatch.setattr("bot.client.bot.warm_caches", lambda: None)
    async with run_simulated_server(tmp_path / "piton.db") as server:
        yield server
