"""Faults that the user can put right."""


class ModelError(Exception):
    """A model or its training data is unusable. The message names the cause and the remedy."""
