"""Two invented articles, written out in every format."""

import csv
import io
import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from kpdesk.records import Record

DATA = Path(__file__).parents[3] / "shared" / "data"
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")

FIRST = Record(
    "Tiering alerts in a β-blocker order set.",
    'AIM: To test "tiered" alerts, at Hôpital Nord. RESULTS: Overrides fell by 2. 5 wards used CO2 probes.',
    pmid="101",
    doi="10.5555/ab.1",
    year=2021,
    journal="Invented Informatics",
    mesh=("Decision Support Systems, Clinical", "Humans"),
)
SECOND = Record("A letter on reminders.", pmid="102", year=1998, journal="Invented Letters")
BOTH = [FIRST, SECOND]
WITHOUT_MESH = [replace(record, mesh=()) for record in BOTH]

MEDLINE = """\
PMID- 101
DP  - 2021 Mar 4
TI  - Tiering alerts in a β-blocker
      order set.
LID - S0000 [pii]
LID - 10.5555/AB.1 [doi]
AB  - AIM: To test "tiered" alerts, at Hôpital Nord. RESULTS: Overrides fell by
      2. 5 wards used CO2 probes.
AU  - Roe A
TA  - Inv Inform
JT  - Invented Informatics
MH  - *Decision Support Systems,
      Clinical/standards
MH  - Humans
SO  - Inv Inform. 2021 Mar 4;1:1.

PMID- 102
DP  - 1998 Dec-1999 Jan
TI  - A letter on reminders.
JT  - Invented Letters
SO  - Inv Lett. 1998;2:2.
"""

XML = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet>
<PubmedArticle><MedlineCitation><PMID Version="1">101</PMID>
<DateRevised><Year>2024</Year></DateRevised>
<Article><Journal><JournalIssue><PubDate><Year>2021</Year></PubDate></JournalIssue>
<Title>Invented Informatics</Title></Journal>
<ArticleTitle>Tiering alerts in a <i>&#946;</i>-blocker order set.</ArticleTitle>
<Abstract><AbstractText Label="AIM">To test "tiered" alerts, at Hôpital Nord.</AbstractText>
<AbstractText Label="RESULTS">Overrides fell by 2. 5 wards used CO<sub>2</sub> probes.</AbstractText>
<CopyrightInformation>© Nobody</CopyrightInformation></Abstract></Article>
<CommentsCorrectionsList><CommentsCorrections><PMID>7</PMID></CommentsCorrections></CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName>Decision Support Systems, Clinical</DescriptorName>
<QualifierName>standards</QualifierName></MeshHeading>
<MeshHeading><DescriptorName>Humans</DescriptorName></MeshHeading></MeshHeadingList></MedlineCitation>
<PubmedData><ArticleIdList><ArticleId IdType="pii">S0000</ArticleId>
<ArticleId IdType="doi">10.5555/AB.1</ArticleId></ArticleIdList></PubmedData></PubmedArticle>
<PubmedArticle><MedlineCitation><PMID>102</PMID>
<Article><Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate></JournalIssue>
<Title>Invented Letters</Title></Journal><ArticleTitle>A letter on reminders.</ArticleTitle></Article>
</MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.5555/cited</ArticleId><ArticleId IdType="pubmed">8</ArticleId>
</ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>
</PubmedArticleSet>
"""

RIS = """\
TY  - JOUR
TI  - Tiering alerts in a β-blocker order set.
T2  - Invented Informatics
AB  - AIM: To test "tiered" alerts, at Hôpital Nord.
RESULTS: Overrides fell by 2. 5 wards used CO2 probes.
PY  - 2021/03/04/
DO  - https://doi.org/10.5555/AB.1
AN  - 101
DP  - NLM
ER  -

TY  - JOUR
T1  - A letter on reminders.
JF  - Invented Letters
N2  - [No abstract available]
Y1  - 1998//
UR  - https://pubmed.ncbi.nlm.nih.gov/102/
ER  -
"""

WEB_OF_SCIENCE = """\
FN Clarivate Analytics Web of Science
VR 1.0
PT J
TI Tiering alerts in a β-blocker
   order set.
SO Invented Informatics
AB AIM: To test "tiered" alerts, at Hôpital Nord.
   RESULTS: Overrides fell by 2. 5 wards used CO2 probes.
PY 2021
DI 10.5555/AB.1
PM 101
ER

PT J
TI A letter on reminders.
SO Invented Letters
PY 1998
PM 102
ER

EF
"""

ABSTRACT_TEXT = """\
1. Invented Informatics. 2021 Mar 4;1(1):1-9. doi: 10.5555/AB.1. Epub 2020
Dec 1.

Tiering alerts in a β-blocker
order set.

[Article in French]

Roe A(1).

Author information:
(1)Nowhere.

Comment in
    Inv Lett. 2022 May;27(5):750.

AIM: To test "tiered" alerts, at Hôpital Nord. RESULTS: Overrides fell by
2. 5 wards used CO2 probes.

Copyright © 2021 Nobody.

DOI: 10.5555/AB.1
PMID: 101 [Indexed for MEDLINE]

Conflict of interest statement: None.


2. Invented Letters. 1998;2:2.

A letter on reminders.

[No authors listed]

PMID: 102
"""


def table(delimiter=","):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(["id", "Title", "Abstract", "PMID", "DOI", "Year", "Journal", "MeSH terms"])
    for number, r in enumerate(BOTH, start=1):
        writer.writerow([number, r.title, r.abstract, r.pmid, r.doi, r.year, r.journal, "; ".join(r.mesh)])
    return text.getvalue()


JSON_LINES = "".join(json.dumps(asdict(record), ensure_ascii=False) + "\n" for record in BOTH)
PUBTATOR = f"101|t|{FIRST.title}\n101|a|{FIRST.abstract}\n101\t8\t14\talerts\tKind\t-\n\n"
PLAIN = f"{FIRST.title}\n\n{FIRST.abstract}\n"

FORMATS = {
    "medline": (MEDLINE, BOTH),
    "xml": (XML, BOTH),
    "ris": (RIS, WITHOUT_MESH),
    "web of science": (WEB_OF_SCIENCE, WITHOUT_MESH),
    "abstract text": (ABSTRACT_TEXT, WITHOUT_MESH),
    "csv": (table(), BOTH),
    "semicolons": (table(";"), BOTH),
    "tsv": (table("\t"), BOTH),
    "json lines": (JSON_LINES, BOTH),
    "pubtator": (PUBTATOR, [Record(FIRST.title, FIRST.abstract, "101")]),
    "plain": (PLAIN, [Record(FIRST.title, FIRST.abstract)]),
}
