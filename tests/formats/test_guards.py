"""Hostile files, read in a process with capped memory and time."""

import gzip
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kpdesk.formats.errors import UnknownFormat
from kpdesk.formats.limits import MAX_ENTRY
from tests.formats.samples import BOTH, XML

CAPPED = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_AS, (400_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
from kpdesk.errors import UserError
from kpdesk.formats import read_records
try:
    print(sum(1 for _ in read_records(Path(sys.argv[1]))), "entries")
except UserError as error:
    print(error)
"""
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
ARTICLE = "<MedlineCitation><Article><ArticleTitle>"


def endless(start, unit):
    return lambda: (start + unit * (MAX_ENTRY * 11 // 10 // len(unit))).encode()


def gzip_bomb():
    """Valid MEDLINE of 2 GB, with no entry too long."""
    return gzip.compress((b"PMID- 1\nTI  - " + b"a" * 50_000 + b"\n\n") * 40) * 1000


HOSTILE = {
    "entity bomb": (
        lambda: f'<!DOCTYPE MedlineCitation [<!ENTITY e0 "ha">{LAUGHS}]>{ARTICLE}&e12;'.encode(),
        "its own XML entities",
    ),
    "gzip bomb": (gzip_bomb, "100 times its size"),
    "deep XML": (endless(ARTICLE, "<i>"), "100 deep"),
    "wide XML": (endless(ARTICLE, "<i>some words</i>"), "10,000,000 characters"),
    "XML comment": (endless("<!--", "a"), "10,000,000 characters"),
    "MEDLINE field": (endless("PMID- 1\nAB  - ", "a\n "), "10,000,000 characters"),
    "MEDLINE blank lines": (endless("PMID- 1\nAB  - ", "\n" + " " * 5000), "10,000,000 characters"),
    "RIS record": (endless("TY  - JOUR\n", "KW  - a long keyword\n"), "10,000,000 characters"),
    "CSV row": (endless("title,abstract\n", '"some words and\nmore",'), "10,000,000 characters"),
    "JSON line": (endless('{"title": "', "a"), "10,000,000 characters"),
    "JSON nesting": (lambda: b'{"title": ' + b"[" * 1_000_000 + b"\n", "1 entries"),
    "comment marks": (lambda: b"# " * 100_000, "not a PubMed export"),
    "plain text": (endless("", "Words go on and on. "), "10,000,000 characters"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", HOSTILE)
def test_refused_within_the_caps(save, name):
    make, outcome = HOSTILE[name]
    path = save(make())
    result = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True, timeout=120)
    path.unlink()
    assert outcome in result.stdout, result.stderr


def test_an_external_entity_is_refused(read, save):
    other = save("private words", "other.txt")
    with pytest.raises(UnknownFormat, match="its own XML entities"):
        read(f'<!DOCTYPE MedlineCitation [<!ENTITY x SYSTEM "{other.as_uri()}">]>{ARTICLE}&x;')


def test_a_dtd_on_disk_is_not_read(read, save):
    dtd = save('<!ENTITY beta "private words">', "pubmed.dtd")
    assert read(XML.replace("pubmed.dtd", dtd.as_uri()).replace("&#946;", "&beta;")) == BOTH


def test_a_remote_dtd_is_not_fetched(read):
    connections = []

    class Recorder(BaseHTTPRequestHandler):
        def handle(self):
            connections.append(self.client_address)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            records = read(XML.replace("pubmed.dtd", f"http://127.0.0.1:{server.server_port}/pubmed.dtd"))
        finally:
            server.shutdown()
    assert (records, connections) == (BOTH, [])
