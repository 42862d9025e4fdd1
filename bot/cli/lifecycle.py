"""The bot's process lifecycle: the database lock and graceful shutdown."""

import asyncio
import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from bot.client.bot import PitonBot
from bot.storage.database import StorageError

# While the writer thread computes, the event loop waits this long for the GIL after each system call.
GIL_SWITCH_INTERVAL_SECONDS = 0.001


@contextmanager
def lock_database(database_path: Path) -> Iterator[None]:
    """Hold an exclusive lock for `database_path`, or raise `StorageError`. The OS releases it if the process dies."""
    lock = FileLock(f"{database_path.resolve()}.lock", blocking=False)
    try:
        database_path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise StorageError(
            f"Another Piton is running on {database_path}. Stop it, or give this one its own database."
        ) from None
    except OSError as error:
        raise StorageError(f"Cannot write beside {database_path}: {error.strerror}.") from None
    try:
        yield
    finally:
        lock.release()


async def serve(bot: PitonBot, token: str) -> None:
    """Run `bot` with `token` until SIGINT or SIGTERM, then wait for its pending tasks."""
    gc.freeze()  # startup objects are permanent, and scanning them adds 30 ms to each full collection
    sys.setswitchinterval(GIL_SWITCH_INTERVAL_SECONDS)
    with handle_stop_signals() as stop_event, closing(bot.services), closing(bot.workers):
        async with bot:
            bot_task, stop_task = asyncio.create_task(bot.start(token)), asyncio.create_task(stop_event.wait())
            await asyncio.wait((bot_task, stop_task), return_when=asyncio.FIRST_COMPLETED)
            stop_task.cancel()
            if bot_task.done():
                return bot_task.result()
            await bot.drain_interactions()
            bot_task.cancel()  # before the client closes, or a shard that is still connecting would reconnect
    return None


@contextmanager
def handle_stop_signals() -> Iterator[asyncio.Event]:
    """Yield an event that SIGINT or SIGTERM sets, and restore the previous handlers on exit."""
    stop_event, loop = asyncio.Event(), asyncio.get_running_loop()
    # Windows does not implement `loop.add_signal_handler`.
    previous_handlers = {
        signal_number: signal.signal(signal_number, lambda *_: loop.call_soon_threadsafe(stop_event.set))
        for signal_number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield stop_event
    finally:
        for signal_number, handler in previous_handlers.items():
            signal.signal(signal_number, handler)
