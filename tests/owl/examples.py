"""Invented releases for the tests."""

import datetime

from kpdesk_owl.values import Header, OwlClass, Release, Scope, Synonym

BASE = "https://example.org/cdss/"
DAY = datetime.date(2030, 5, 17)
HEADER = Header(BASE, "Alerts", "An invented ontology.", "https://example.org/licence", DAY)
FOREIGN = "https://example.org/base#Process"
AWKWARD = "a|b \"c\" 'd' <e> & f\\g ]]> \U0001d6fc"


def iri(number):
    return f"{BASE}CDSS_{number:07}"


def release_of(*classes, borrowed=()):
    return Release(HEADER, classes, borrowed)


ALERT = OwlClass(
    iri(1),
    "alert",
    ("DOI:10.1000/a<b>", "PMID:1", "PMID:2"),
    definition="A message that interrupts.\nIt asks for a decision.",
    note="Ask the pharmacist.",
    example="An alert fired.",
    synonyms=(
        Synonym("message", Scope.BROAD),
        Synonym("AL", abbreviation=True, sources=("PMID:3",)),
        Synonym("warning", sources=("PMID:4",)),
        Synonym("pop-up", Scope.NARROW),
        Synonym("reminder", Scope.RELATED),
    ),
    parents=(FOREIGN,),
    contributor="https://orcid.org/0000-0000-0000-0001",
    created=DAY,
)
CHILD = OwlClass(
    iri(2), AWKWARD, ("PMID:5",), definition=AWKWARD, parents=(iri(1),), contributor="A. Curator"
)
MERGED = OwlClass(iri(3), "warning", ("PMID:4",), retired=True, replaced_by=iri(1), merged=True)
BORROWED = OwlClass(FOREIGN, "process", synonyms=(Synonym("workflow", sources=("PMID:6",)),))
RELEASE = release_of(ALERT, CHILD, MERGED, borrowed=(BORROWED,))
