"""The Terms view: one row a term over the whole project."""

from kpdesk.ui.terms.view import TermsView

__all__ = ["TermsView"]
