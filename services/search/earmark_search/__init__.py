"""One ranking over metadata, predictions and verdicts, and the mapping from words to classes."""
