from contextlib import closing

import pytest

from bot.storage.database import open_database


@pytest.fixture
def db(tmp_path):
    with closing(open_database(tmp_path / "piton.db")) as database:
        yield database
