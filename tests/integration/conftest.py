import pytest

from tests.support.fake_dnd_beyond import serve_characters
from tests.support.play_steps import start_with_party


@pytest.fixture
def gm(server):
    return server.gm


@pytest.fixture
def ann(server):
    return server.ann


@pytest.fixture
def bob(server):
    return server.bob


@pytest.fixture
async def party(server):
    """Start a 60 ft, DC 15 climb with Ada and Bo at height 0."""
    await start_with_party(server)


@pytest.fixture
async def beyond(monkeypatch):
    async with serve_characters(monkeypatch) as state:
        yield state
