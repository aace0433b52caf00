"""The nine descriptors of the Europeana Sounds pilot, from samples to one vector."""
