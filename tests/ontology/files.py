"""An invented ontology to attach, and exports as another parser reads them."""

from collections import defaultdict

import pyoxigraph

EX = "https://example.org/clinic/"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
PARENT = "http://www.w3.org/2000/01/rdf-schema#subClassOf"
DEPRECATED = "http://www.w3.org/2002/07/owl#deprecated"
REPLACED_BY = "http://purl.obolibrary.org/obo/IAO_0100001"
SYNONYM = "http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"

_CLINIC = f"""
@prefix : <{EX}> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<{EX}> a owl:Ontology ; owl:imports <https://example.org/upper.owl> .
:Thing a owl:Class ; rdfs:label "clinic thing" .
:Message a owl:Class ; rdfs:label "message" ; <{SYNONYM}> "notice" ; rdfs:subClassOf :Thing .
:Fax a owl:Class ; rdfs:label "obsolete fax" ; owl:deprecated true .
"""


def clinic(folder, more=""):
    path = folder / "clinic.ttl"
    path.write_text(_CLINIC + more, encoding="utf-8")
    return path


def classes_in(path):
    """{IRI: {property: values}}"""
    found = defaultdict(lambda: defaultdict(set))
    for subject, predicate, value, _ in pyoxigraph.parse(path=path, format=pyoxigraph.RdfFormat.RDF_XML):
        found[subject.value][predicate.value].add(value.value)
    kind, owl_class = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type", "http://www.w3.org/2002/07/owl#Class"
    return {iri: facts for iri, facts in found.items() if owl_class in facts[kind]}
