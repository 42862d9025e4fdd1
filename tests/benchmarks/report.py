"""Formats metrics as Markdown."""

import os
import platform
import re
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

LIBRARIES = ("discord.py", "numpy", "pillow", "msgspec", "icepool", "d20")


class Metric(NamedTuple):
    value: float
    unit: str = ""

    def __str__(self):
        decimals = 0 if self.value >= 100 or isinstance(self.value, int) else 1 if self.value >= 10 else 2
        separator = "" if self.unit in ("", "×") else " "
        return f"{self.value:,.{decimals}f}{separator}{self.unit}"


def to_ms(seconds):
    return Metric(seconds * 1000, "ms")


def to_mib(size):
    return Metric(size / 2**20, "MiB")


def print_table(headings, rows):
    """Print `headings`, then each of `rows` as soon as it is available."""
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def print_metrics(rows):
    print_table(("work", "figure"), rows)


def describe_machine():
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}; "
        f"load average {os.getloadavg()[0]:.1f} at the start. "
        f"Python {platform.python_version()}, {', '.join(_list_versions())}."
    )


def _list_versions():
    for library in LIBRARIES:
        try:
            yield f"{library} {version(library)}"
        except PackageNotFoundError:
            continue
