"""Runs the bot, and prints each block of its event loop and the completion of each interaction.

`COMMIT_DELAY_SECONDS` in the environment delays every commit. SIGUSR1 runs the periodic purge of removed guilds.
"""

import asyncio
import os
import signal
from time import perf_counter, thread_time

from bot.cli import lifecycle, piton
from tests.support.fake_discord.slow_disk import install_slow_connection

TICK_SECONDS = 0.001
serve = lifecycle.serve


async def monitor_event_loop():
    while True:
        wall, cpu = perf_counter(), thread_time()
        await asyncio.sleep(TICK_SECONDS)
        if (delay := perf_counter() - wall - TICK_SECONDS) > TICK_SECONDS:
            print(f"blocked {delay:.6f} {thread_time() - cpu:.6f}", flush=True)


def report_completion(task, key):
    """Print `key` after `task` is done, and after the monitor has printed any block that its last step caused."""

    def print_completion():
        print(f"completed {key}", flush=True)

    task.add_done_callback(lambda _: task.get_loop().call_later(2 * TICK_SECONDS, print_completion))


async def serve_instrumented(bot, token):
    accept_interaction = bot.accept_interaction

    async def accept_and_report(interaction):
        report_completion(asyncio.current_task(), interaction.id)
        return await accept_interaction(interaction)

    def start_purge():
        report_completion(asyncio.create_task(bot.get_cog("PrivacyCog").erase_removed_guilds()), "purge")

    bot.accept_interaction = accept_and_report
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, start_purge)
    monitor = asyncio.create_task(monitor_event_loop())
    await serve(bot, token)
    monitor.cancel()


if commit_delay := os.environ.get("COMMIT_DELAY_SECONDS"):
    install_slow_connection(float(commit_delay))
lifecycle.serve = serve_instrumented
piton()
