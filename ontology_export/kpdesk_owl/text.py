"""Text as it goes into a file."""

import re

# XML cannot hold these, not even escaped.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LINE_END = re.compile(r"\r\n?")


def one_line(text: str) -> str:
    """The text with each run of white space and control characters as one space."""
    return " ".join(_UNWRITABLE.sub(" ", text).split())


def paragraphs(text: str) -> str:
    """The text with its line breaks kept and each control character as a space."""
    return _LINE_END.sub("\n", _UNWRITABLE.sub(" ", text)).strip()
