"""Formatting of events and state as Discord Markdown. The command line prints the same text without markup."""
