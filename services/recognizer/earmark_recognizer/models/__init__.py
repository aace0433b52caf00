"""Sound models: the folder contract, running a model, and the models that can be fetched."""
