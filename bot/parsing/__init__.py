"""Parsers for files, slash command options and modals. Invalid input raises a `UserError` that names the fix."""
