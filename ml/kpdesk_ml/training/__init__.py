"""Labelled texts to a model folder. The only package that needs the `train` extra."""
