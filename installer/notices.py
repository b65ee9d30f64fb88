"""The licences of what the frozen app carries, from the distributions and system packages themselves."""

import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

from contents import Entry

NAME = "THIRD-PARTY-NOTICES.txt"

_LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_CODE = {".py", ".pyc", ".pyi", ".h", ".hpp", ".so", ".pyd", ".json"}
_COMMON_LICENCE = re.compile(r"/usr/share/common-licenses/[\w.-]*\w")
_INTRODUCTION = """\
kpdesk is under the MIT licence (LICENSE.txt). This app also carries the work of others, listed below.

It uses Qt and Qt for Python (PySide6, shiboken6), copyright The Qt Company Ltd. and other contributors,
under version 3 of the GNU Lesser General Public License. That licence and the GNU General Public License,
on which it builds, stand in full below. Qt's source is at https://download.qt.io/official_releases/, and
the licences of the code inside Qt are at https://doc.qt.io/qt-6/licenses-used-in-qt.html.

Every library under the LGPL is a set of separate files in the app, which you may replace with your own
version. Compiled ones are unchanged but for the removal of debugging symbols. The source of each Python
package is at the address given with it, and that of each system library is in its distribution's archive.

simplemma derives its dictionaries from Michal Měchura's lemmatization lists (Open Database License),
Wiktionary through the Kaikki project, FreeLing, spaCy's lookups data, UniMorph and Eleni Metheniti's
Wikinflection corpus (CC BY 4.0). Their terms are in the `licenses` folder of simplemma's source.
"""
# Qt's wheels hold no licence text, so the notices rely on another library's copy.
_REQUIRED = [f"GNU {kind}GENERAL PUBLIC LICENSE Version 3, 29 June 2007" for kind in ("LESSER ", "")]

Notice = tuple[str, str]  # A heading and its text.


def gather(entries: Iterable[Entry]) -> str:
    sources = {Path(source).resolve() for _, source, kind in entries if source and kind != "SYMLINK"}
    notices = [_python(), *sorted(_packages(sources), key=lambda notice: notice[0].lower())]
    if shutil.which("dpkg-query"):
        notices += _system_libraries(sources)
    elif sys.platform == "linux":
        raise SystemExit("Build on Debian or Ubuntu: the system libraries' licences are read from dpkg.")
    parts = [_INTRODUCTION, "\n".join(f"  {heading}" for heading, _ in notices)]
    parts += (f"{'=' * 100}\n{heading}\n{'=' * 100}\n\n{text.strip()}" for heading, text in notices)
    whole = "\n\n".join(parts) + "\n"
    if absent := [title for title in _REQUIRED if title not in " ".join(whole.split())]:
        raise SystemExit(f"Qt's licence calls for the text of the {absent[0]}, and no library supplied it.")
    return whole


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> Notice:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    return f"Python {platform.python_version()}", _read(Path(folder, "LICENSE.txt"))


def _packages(sources: set[Path]) -> Iterator[Notice]:
    for package in distributions():
        folder = Path(str(package.locate_file(""))).resolve()
        files = [folder / file for file in package.files or ()]
        if package.name != "kpdesk" and not sources.isdisjoint(files):
            licences = [
                file
                for file in files
                if _LICENCE_FILE.search(file.name) and file.suffix not in _CODE and file.is_file()
            ]
            texts = dict.fromkeys(map(_read, licences))
            yield f"{package.name} {package.version}", "\n\n".join([_summary(package), *texts])


def _summary(package: Distribution) -> str:
    def field(name: str) -> list[str]:
        return package.metadata.get_all(name) or []

    classified = [line.rpartition(" :: ")[2] for line in field("Classifier") if line.startswith("License")]
    licence = field("License-Expression") or classified or field("License")
    lines = [f"Licence: {', '.join(licence)}"] if licence else []
    lines += (f"By: {author}" for author in field("Author") or field("Author-email"))
    return "\n".join([*lines, *field("Home-page"), *field("Project-URL")])


def _system_libraries(sources: set[Path]) -> list[Notice]:
    system = [path for path in sources if path.is_relative_to("/usr/lib") or path.is_relative_to("/lib")]
    # By the end of the path, because dpkg may know /usr/lib/x as /lib/x.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in system if ".so" in path.suffixes]
    if not patterns:
        return []
    found = subprocess.run(["dpkg-query", "--search", *patterns], stdout=subprocess.PIPE, text=True).stdout
    names = sorted({line.partition(":")[0] for line in found.splitlines() if "diversion" not in line})
    notices = [
        (f"{name} (system library)", _read(Path("/usr/share/doc", name, "copyright"))) for name in names
    ]
    cited = {Path(path) for _, text in notices for path in _COMMON_LICENCE.findall(text)}
    return notices + [(str(path), _read(path)) for path in sorted(cited) if path.is_file()]
