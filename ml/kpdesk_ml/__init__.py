"""Text to scored spans. Tagging needs only onnxruntime and numpy; `training` needs torch."""
