"""Trains the built-in sound model. This is the recognizer's only code that imports torch."""
