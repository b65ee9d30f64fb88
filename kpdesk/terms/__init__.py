"""Phrases grouped with their variants across a project. Nothing here knows the database."""
