"""Limits, all far above real exports. docs/formats.md lists them."""

# Characters of title and abstract together. A longer record is skipped.
MAX_TEXT = 100_000
# Characters of a line or an entry with all its fields; papers with 5,000 authors reach 2 million.
MAX_ENTRY = 10_000_000
# Real exports unpack to 4-10 times their size.
MAX_GZIP_RATIO = 100
MAX_XML_DEPTH = 100
