"""Faults that the user can put right."""


class OntologyError(Exception):
    """An ontology cannot be read or written. The message names the cause and the remedy."""
