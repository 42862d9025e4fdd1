"""PNG rendering of the wall and the odds, with alt text."""
