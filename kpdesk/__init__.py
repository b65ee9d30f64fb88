"""kpdesk: from a PubMed search to ontology concepts."""
