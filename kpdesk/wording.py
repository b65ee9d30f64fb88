"""Turns of phrase that messages share."""

from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def named(labels: Sequence[str], noun: str = "term") -> str:
    """One label in quotes, or how many there are."""
    return f"“{labels[0]}”" if len(labels) == 1 else counted(len(labels), noun)
