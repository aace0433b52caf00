"""Finding similar sounds: descriptors, their weighted late fusion, and the FAISS index."""
