"""Which IRIs an export can use."""

from pyoxigraph import NamedNode

from kpdesk_owl.errors import OntologyError
from kpdesk_owl.vocabulary import OWL, RDF, RDFS, XSD

_EXAMPLE = "https://example.org/my-ontology/"


def is_iri(text: str) -> bool:
    """Whether the text is an absolute IRI by RFC 3987."""
    try:
        NamedNode(text)
    except ValueError:
        return False
    # The RFC allows no-break and other wide spaces, but nobody means them.
    return text.isprintable()


def check_iri(iri: str) -> None:
    """Raise OntologyError unless an ID such as CDSS_0000001 can be appended to this base IRI."""
    if not is_iri(iri) or iri.endswith("://"):
        raise OntologyError(
            f"“{iri}” cannot be a base IRI. Give a full web address without spaces or quotes, "
            f"such as {_EXAMPLE}."
        )
    if not iri.endswith(("/", "#")) or not is_iri(iri + "X_0000001"):
        raise OntologyError(
            f"Each concept's ID is added to the base IRI, so “{iri}” must end in / or #, as in {_EXAMPLE}."
        )
    if iri.startswith((OWL, RDF, RDFS, XSD)):
        raise OntologyError(f"“{iri}” is reserved by OWL. Give an address of your own, such as {_EXAMPLE}.")
