"""Gathers the audio that the shipped model learns from into training folders."""
