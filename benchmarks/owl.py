"""Time checking, writing and reading ontologies.

python benchmarks/owl.py [--classes N] [--peer] [ONTOLOGY ...]
"""

import argparse
import datetime
import random
import tempfile
import time
from pathlib import Path

import owlready2

from kpdesk_owl.checks import check
from kpdesk_owl.reading import read_ontology
from kpdesk_owl.values import Header, OwlClass, Release, Synonym
from kpdesk_owl.vocabulary import OBO, OBO_IN_OWL
from kpdesk_owl.writing import write

BASE = "https://example.org/benchmark/"
DAY = datetime.date(2030, 1, 1)


def invented_release(size):
    """Each class has two synonyms. A label or synonym has 20 sources on average, and a few have 3,000."""
    rng = random.Random(0)

    def sources():
        count = 3000 if rng.random() < 0.001 else rng.randint(1, 33)
        return tuple(f"PMID:{n}" for n in rng.sample(range(10_000_000, 40_000_000), count))

    classes = (
        OwlClass(
            f"{BASE}B_{n:07}",
            f"invented concept {n}",
            sources(),
            definition=f"The concept that was invented at position {n}.",
            synonyms=(
                Synonym(f"invented notion {n}", sources=sources()),
                Synonym(f"IC{n}", abbreviation=True, sources=sources()),
            ),
            parents=(f"{BASE}B_{rng.randrange(n):07}",) if n else (),
            contributor="A. Curator",
            created=DAY,
        )
        for n in range(size)
    )
    return Release(Header(BASE, "Benchmark", "Invented.", "CC0", DAY), tuple(classes))


def write_with_owlready2_objects(release, target):
    """The peer: labels, definitions, synonyms, parents and sources as owlready2's manual writes them."""
    ontology = owlready2.World().get_ontology(BASE)

    def declare(namespace, name, *bases):
        return type(bases[0])(name, bases, {"namespace": ontology.get_namespace(namespace)})

    with ontology:
        xref = declare(OBO_IN_OWL, "hasDbXref", owlready2.AnnotationProperty)
        exact = declare(OBO_IN_OWL, "hasExactSynonym", owlready2.AnnotationProperty)
        declare(OBO, "IAO_0000115", owlready2.AnnotationProperty)
        made = {}
        for each in release.classes:
            parents = [made[parent] for parent in each.parents] or [owlready2.Thing]
            new = made[each.iri] = declare(BASE, each.iri.removeprefix(BASE), *parents)
            new.label, new.IAO_0000115 = [each.label], [each.definition]
            new.hasExactSynonym = [synonym.text for synonym in each.synonyms]
            xref[new, owlready2.label, each.label] = list(each.sources)
            for synonym in each.synonyms:
                xref[new, exact, synonym.text] = list(synonym.sources)
    ontology.save(str(target))


def timed(name, function, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    function(*arguments)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:<50} {wall:6.2f} s {cpu:6.2f} s CPU", flush=True)
    return cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ontologies", nargs="*", type=Path, help="existing ontologies to read")
    parser.add_argument("--classes", type=int, default=10_000)
    parser.add_argument("--peer", action="store_true", help="also write with owlready2's objects (slow)")
    options = parser.parse_args()

    release = invented_release(options.classes)
    timed(f"check {options.classes:,} classes", check, release)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        ours = timed("write RDF/XML", write, release, folder / "out.owl")
        timed("write Turtle", write, release, folder / "out.ttl")
        timed("write ROBOT template", write, release, folder / "out.tsv")
        megabytes = (folder / "out.owl").stat().st_size / 1e6
        timed(f"read that RDF/XML ({megabytes:.0f} MB)", read_ontology, folder / "out.owl")
        if options.peer:
            peer = timed("owlready2's objects", write_with_owlready2_objects, release, folder / "peer.owl")
            print(f"kpdesk writes RDF/XML {peer / ours:.1f} times as fast")
    for path in options.ontologies:
        timed(f"read {path.name}", read_ontology, path)


if __name__ == "__main__":
    main()
