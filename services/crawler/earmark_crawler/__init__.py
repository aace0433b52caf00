"""Sources, recordings, stored audio, playback and segments."""
