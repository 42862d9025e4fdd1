"""The application around `rules`: the Discord client, storage, parsing, formatting and rendering."""
