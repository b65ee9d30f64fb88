"""The IRIs of the standard terms that are written and read."""

from kpdesk_owl.values import Scope

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
OBO = "http://purl.obolibrary.org/obo/"
OBO_IN_OWL = "http://www.geneontology.org/formats/oboInOwl#"
DCTERMS = "http://purl.org/dc/terms/"
DC = "http://purl.org/dc/elements/1.1/"
SKOS = "http://www.w3.org/2004/02/skos/core#"

PREFIXES = {
    "dcterms": DCTERMS,
    "obo": OBO,
    "oboInOwl": OBO_IN_OWL,
    "owl": OWL,
    "rdf": RDF,
    "rdfs": RDFS,
    "xsd": XSD,
}

TYPE = RDF + "type"
CLASS = OWL + "Class"
THING = OWL + "Thing"
ONTOLOGY = OWL + "Ontology"
IMPORTS = OWL + "imports"
SUBCLASS_OF = RDFS + "subClassOf"

ANNOTATED_SOURCE = OWL + "annotatedSource"
ANNOTATED_PROPERTY = OWL + "annotatedProperty"
ANNOTATED_TARGET = OWL + "annotatedTarget"

TITLE = DCTERMS + "title"
DESCRIPTION = DCTERMS + "description"
LICENCE = DCTERMS + "license"
CONTRIBUTOR = DCTERMS + "contributor"
CREATED = DCTERMS + "created"

LABEL = RDFS + "label"
NOTE = RDFS + "comment"
DEFINITION = OBO + "IAO_0000115"
EXAMPLE = OBO + "IAO_0000112"
XREF = OBO_IN_OWL + "hasDbXref"

SYNONYM = {
    Scope.EXACT: OBO_IN_OWL + "hasExactSynonym",
    Scope.BROAD: OBO_IN_OWL + "hasBroadSynonym",
    Scope.NARROW: OBO_IN_OWL + "hasNarrowSynonym",
    Scope.RELATED: OBO_IN_OWL + "hasRelatedSynonym",
}
SYNONYM_TYPE = OBO_IN_OWL + "hasSynonymType"
SYNONYM_TYPE_PROPERTY = OBO_IN_OWL + "SynonymTypeProperty"
ABBREVIATION = OBO + "OMO_0003000"

DEPRECATED = OWL + "deprecated"
REPLACED_BY = OBO + "IAO_0100001"
RETIREMENT_REASON = OBO + "IAO_0000231"
TERMS_MERGED = OBO + "IAO_0000227"
OBSOLETE_PREFIX = "obsolete "
