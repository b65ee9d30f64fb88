"""Labelled texts to a model folder. The only package that needs the `train` extra."""

import os

# torch's CPU kernels keep a plan for each of the last 1,024 batch shapes. Ours seldom recur, so that costs
# over a gigabyte and saves nothing.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8")
