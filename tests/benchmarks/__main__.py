"""Measures Piton's speed: `python -m tests.benchmarks [PART ...]`. Run it on an idle Linux machine."""

import os
import signal
import sys
import traceback
from importlib import import_module
from time import monotonic

import click

from tests.benchmarks.report import describe_machine

PARTS = ("odds", "roll", "commands", "startup", "overhead", "workers", "slow_disk", "event_loop", "load", "memory")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
def run_benchmarks(parts):
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the bot's workers
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinds the stack, which stops the bot's processes
    print(describe_machine())
    if failed_parts := [name for name in parts or PARTS if not _try_run_part(name)]:
        sys.exit(f"Failed parts: {', '.join(failed_parts)}")


def _try_run_part(name):
    """Run the part `name`, and return whether it succeeded."""
    started = monotonic()
    try:
        part = import_module(f"tests.benchmarks.{name}")
        print(f"\n## {name}\n\n{part.__doc__.strip()}", flush=True)
        part.run_benchmark()
    except Exception:
        traceback.print_exc()
        return False
    print(f"\nThis part took {monotonic() - started:.0f} s.", flush=True)
    return True


run_benchmarks()
