"""Finding candidates among many rows: sketches in FAISS, the shards that hold them, and their one writer."""
