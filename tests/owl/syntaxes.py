"""One invented ontology in each syntax."""

OBO = "http://purl.obolibrary.org/obo/"
NAMESPACES = {
    "obo": OBO,
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dcterms": "http://purl.org/dc/terms/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
}
IMPORT = "https://example.invalid/other.owl"

TURTLE_PREFIXES = "".join(f"@prefix {name}: <{iri}> .\n" for name, iri in NAMESPACES.items())
TURTLE = f"""# Invented.
{TURTLE_PREFIXES}
obo:toy.owl a owl:Ontology; dcterms:title "Toy"; owl:imports <{IMPORT}> .
obo:TOY_1 a owl:Class; rdfs:label "alert"; obo:IAO_0000115 "A \\"naïve\\" message (short)." .
obo:TOY_2 a owl:Class; rdfs:label "drug alert"; oio:hasExactSynonym "DA"; oio:hasBroadSynonym "warning";
  rdfs:subClassOf obo:TOY_1, [ a owl:Restriction; owl:onProperty obo:R_1; owl:someValuesFrom obo:TOY_1 ] .
[] a owl:Axiom; owl:annotatedSource obo:TOY_2; owl:annotatedProperty oio:hasExactSynonym;
  owl:annotatedTarget "DA"; oio:hasDbXref "PMID:1"; oio:hasSynonymType obo:OMO_0003000 .
obo:TOY_3 a owl:Class; rdfs:label "obsolete pop-up"; owl:deprecated true; obo:IAO_0100001 obo:TOY_1 .
"""

XMLNS = " ".join(f'xmlns:{name}="{iri}"' for name, iri in NAMESPACES.items())
RDF_XML = f"""<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!ENTITY obo "{OBO}"> <!ENTITY toy "&obo;TOY_"> ]>
<!-- Invented. -->
<rdf:RDF {XMLNS}>
<owl:Ontology rdf:about="&obo;toy.owl">
  <dcterms:title>Toy</dcterms:title><owl:imports rdf:resource="{IMPORT}"/>
</owl:Ontology>
<owl:Class rdf:about="&toy;1">
  <rdfs:label>alert</rdfs:label><obo:IAO_0000115>A "naïve" message (short).</obo:IAO_0000115>
</owl:Class>
<owl:Class rdf:about="&toy;2">
  <rdfs:label>drug alert</rdfs:label><rdfs:subClassOf rdf:resource="&toy;1"/>
  <oio:hasExactSynonym>DA</oio:hasExactSynonym><oio:hasBroadSynonym>warning</oio:hasBroadSynonym>
</owl:Class>
<owl:Axiom>
  <owl:annotatedSource rdf:resource="&toy;2"/><owl:annotatedTarget>DA</owl:annotatedTarget>
  <owl:annotatedProperty rdf:resource="{NAMESPACES["oio"]}hasExactSynonym"/>
  <oio:hasDbXref>PMID:1</oio:hasDbXref><oio:hasSynonymType rdf:resource="&obo;OMO_0003000"/>
</owl:Axiom>
<owl:Class rdf:about="&toy;3">
  <rdfs:label>obsolete pop-up</rdfs:label><owl:deprecated>true</owl:deprecated>
  <obo:IAO_0100001>TOY:1</obo:IAO_0100001>
</owl:Class>
</rdf:RDF>
"""

FUNCTIONAL_PREFIXES = "".join(f"Prefix({name}:=<{iri}>)\n" for name, iri in NAMESPACES.items())
FUNCTIONAL = f"""{FUNCTIONAL_PREFIXES}
Ontology(<{OBO}toy.owl>
Import(<{IMPORT}>)
Annotation(dcterms:title "Toy")
Declaration(Class(obo:TOY_1)) Declaration(Class(obo:TOY_2)) Declaration(Class(obo:TOY_3))
# Invented :)
AnnotationAssertion(rdfs:label obo:TOY_1 "alert"@en)
AnnotationAssertion(obo:IAO_0000115 obo:TOY_1 "A \\"naïve\\" message (short).")
AnnotationAssertion(rdfs:label obo:TOY_2 "drug alert"^^xsd:string)
AnnotationAssertion(Annotation(oio:hasDbXref "PMID:1") Annotation(oio:hasSynonymType obo:OMO_0003000)
  oio:hasExactSynonym obo:TOY_2 "DA")
AnnotationAssertion(oio:hasBroadSynonym obo:TOY_2 "warning")
SubClassOf(obo:TOY_2 obo:TOY_1)
SubClassOf(obo:TOY_2 ObjectSomeValuesFrom(obo:R_1 obo:TOY_1))
AnnotationAssertion(rdfs:label obo:TOY_3 "obsolete pop-up")
AnnotationAssertion(owl:deprecated obo:TOY_3 "true"^^xsd:boolean)
AnnotationAssertion(obo:IAO_0100001 obo:TOY_3 obo:TOY_1)
)
"""

OBO_FORMAT = rf"""format-version: 1.2
import: {IMPORT}
ontology: toy
property_value: dcterms:title "Toy" xsd:string

[Term]
id: TOY:1
name: alert ! Invented.
def: "A \"naïve\" message (short)." [PMID:9 "a [bracketed] note"]

[Term]
id: TOY:2
name: drug alert
synonym: "DA" EXACT OMO:0003000 [PMID:1 "first, and only"] {{source="x"}}
synonym: "warning" BROAD []
is_a: TOY:1 {{source="x"}} ! alert
relationship: R:1 TOY:1

[Term]
id: TOY:3
name: obsolete pop-up
is_obsolete: true
replaced_by: TOY:1

[Typedef]
id: R:1
name: about
"""
