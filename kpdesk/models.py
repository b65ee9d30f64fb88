"""Where a project's model lives. A project names it by ID, and None means the bundled one."""

import re
from pathlib import Path

import kpdesk_resources
from kpdesk import home
from kpdesk.errors import UserError


class MissingModel(UserError):
    def __init__(self) -> None:
        super().__init__(
            "This project's model is not on this computer. Under Models, import it from a file "
            "or switch to the bundled model. Decisions and existing highlights are unaffected."
        )


def folder_of(model_id: str | None) -> Path:
    if model_id is None:
        return kpdesk_resources.MODEL
    # The ID comes from a project file, so it must not be able to name another folder.
    if not re.fullmatch(r"[\w-]+", model_id) or not (folder := home.folder("models") / model_id).is_dir():
        raise MissingModel
    return folder
