"""The operating system's random numbers, read in blocks."""

import io
import os
from random import SystemRandom
from typing import Any


class _EntropyStream(io.RawIOBase):
    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        buffer[:] = os.urandom(len(buffer))
        return len(buffer)


class BufferedSystemRandom(SystemRandom):
    """A thread-safe `SystemRandom` that makes one system call for many dice.

    A thread that releases and retakes the GIL for each die keeps resetting the switch interval, and so starves the
    event loop.
    """

    def __init__(self) -> None:
        super().__init__()
        self._stream = io.BufferedReader(_EntropyStream())

    def randbytes(self, n: int) -> bytes:
        return self._stream.read(n)

    def getrandbits(self, k: int) -> int:
        return int.from_bytes(self.randbytes((k + 7) // 8)) >> (-k % 8)
