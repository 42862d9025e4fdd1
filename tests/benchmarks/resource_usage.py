"""Reads another process's resource usage from /proc."""

import os
import re
from contextlib import suppress
from pathlib import Path


def read_cpu_seconds(pid):
    """Return the CPU time of all threads of `pid`, from schedstat: /proc/PID/stat has only 10 ms resolution."""
    nanoseconds = 0
    for path in Path(f"/proc/{pid}/task").glob("*/schedstat"):
        with suppress(FileNotFoundError, ProcessLookupError):  # the thread has exited
            nanoseconds += int(path.read_text().split()[0])
    return nanoseconds / 1e9


def read_group_cpu_seconds(pid):
    """Return the CPU time of `pid` and its running workers."""
    return sum(map(read_cpu_seconds, list_group_pids(pid)))


def read_rss(pid):
    return _read_byte_count(pid, "status", "VmRSS")


def read_peak_rss(pid):
    return _read_byte_count(pid, "status", "VmHWM")


def read_pss(pid):
    """Return the resident bytes of `pid`, with each shared page divided among the processes that map it."""
    return _read_byte_count(pid, "smaps_rollup", "Pss")


def list_group_pids(pid):
    """Return the ids of the processes in the group led by `pid`."""
    members = []
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(ProcessLookupError):
            if os.getpgid(int(path.name)) == pid:
                members.append(int(path.name))
    return members


def _read_byte_count(pid, file, field):
    return int(re.search(rf"^{field}:\s*(\d+) kB", Path(f"/proc/{pid}/{file}").read_text(), re.MULTILINE)[1]) * 1024
