"""Slash commands and component handlers. Each parses a request, calls a service and sends a view.

The docstring of a slash command is its description in Discord.
"""
