"""The Ontology view: a tree of concepts, a form for the selected one, and what the literature says of it."""

from kpdesk.ui.ontology.view import OntologyView

__all__ = ["OntologyView"]
