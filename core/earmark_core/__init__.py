"""What several services need: decoding, messages, the bus, storage, the ontology and HTTP conventions."""
