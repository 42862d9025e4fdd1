"""Fault tests of the bot as a real process. `PITON_LONG=1 pytest tests/system` adds the slow ones."""
