"""The Review view: one record at a time, with its highlights."""

from kpdesk.ui.review.view import ReviewView

__all__ = ["ReviewView"]
