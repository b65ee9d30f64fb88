"""The window. This package is the only user of PySide6."""
