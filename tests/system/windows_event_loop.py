"""Runs `piton` on an event loop that, as on Windows, does not implement `add_signal_handler`."""

import asyncio

from bot.cli import piton

if __name__ == "__main__":
    asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
    piton(prog_name="piton")
