"""The game itself: no Discord, storage, files, clock or global randomness."""
