"""Proposed parents and near-duplicates. Nothing here changes a concept."""
