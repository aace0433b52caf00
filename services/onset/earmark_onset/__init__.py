"""The onset model, and the onsets of every recording."""
