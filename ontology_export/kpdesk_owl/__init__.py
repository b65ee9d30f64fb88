"""Concepts to OWL, and existing ontologies to plain values."""
