"""Why a file was refused. Each message names the file, the cause and the remedy."""

from kpdesk.errors import UserError

HOW_TO_SAVE = "In PubMed, choose Save, then Format: PubMed, and import that file."


class FormatError(UserError):
    """A file that cannot be read or written."""


class UnknownFormat(FormatError):
    """It is something other than what was asked for."""


class NoAbstracts(FormatError):
    """It lists articles, in a format that leaves their abstracts out."""


class Damaged(FormatError):
    """It is cut short, corrupt or in an unreadable encoding."""


class TooLarge(FormatError):
    """It passes one of the limits in `limits`."""
