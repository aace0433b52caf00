"""Sound models, and the predictions and embeddings that they make."""
