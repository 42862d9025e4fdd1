"""Runs the bot with commits that block for as long as `BLOCK_FILE_NAME` exists in its working directory."""

import runpy
import sqlite3
import time
from contextlib import contextmanager
from pathlib import Path

BLOCK_FILE_NAME = "block-commits"


@contextmanager
def block_commits(directory):
    path = directory / BLOCK_FILE_NAME
    path.touch()
    try:
        yield
    finally:
        path.unlink()


class SlowConnection(sqlite3.Connection):
    commit_delay_seconds = 0

    def execute(self, sql, *parameters):
        if sql == "COMMIT":
            time.sleep(self.commit_delay_seconds)
            while Path(BLOCK_FILE_NAME).exists():
                time.sleep(0.005)
        return super().execute(sql, *parameters)


def install_slow_connection(commit_delay_seconds=0):
    """Make every new connection a `SlowConnection` that adds `commit_delay_seconds` to each commit."""
    SlowConnection.commit_delay_seconds = commit_delay_seconds
    connect = sqlite3.connect
    sqlite3.connect = lambda *arguments, **options: connect(*arguments, factory=SlowConnection, **options)


if __name__ == "__main__":
    install_slow_connection()
    runpy.run_module("bot.cli", run_name="__main__")
