"""SQLite, the bot's only state. A `scope_id` is a guild's id, or the negative of a user's id for their DMs."""
