"""The connection to Discord: the client, component routing, responses and the publication of cards."""
