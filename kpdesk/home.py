"""What belongs to the user rather than to a project: preferences, trained models, backups and the log."""

import getpass
import json
import os
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs


def folder(*parts: str) -> Path:
    """A folder under the user's data folder, or under $KPDESK_HOME. It is created if need be."""
    path = Path(os.environ.get("KPDESK_HOME") or platformdirs.user_data_dir("kpdesk", False), *parts)
    path.mkdir(parents=True, exist_ok=True)
    return path


@dataclass(frozen=True, slots=True)
class Preferences:
    name: str = ""
    orcid: str = ""
    theme: str = "system"
    text_size: int = 16
    geometry: str = ""
    recent: tuple[str, ...] = ()

    @property
    def curator(self) -> str:
        """The name on this user's decisions."""
        return self.name or getpass.getuser()

    @property
    def contributor(self) -> str:
        """The credit in an export. A login name is private, so it is never used here."""
        return f"https://orcid.org/{self.orcid}" if self.orcid else self.name

    @classmethod
    def load(cls) -> "Preferences":
        try:
            stored = json.loads((folder() / "preferences.json").read_bytes())
            return cls(**{**stored, "recent": tuple(stored.get("recent", ()))})
        except (OSError, ValueError, TypeError):
            return cls()

    def save(self) -> None:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder(), delete=False) as file:
            json.dump(asdict(self), file, indent=1)
        Path(file.name).replace(folder() / "preferences.json")
