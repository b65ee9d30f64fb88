"""What goes into the frozen app, and what stays out. kpdesk.spec applies it."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatch
from pathlib import Path, PurePath

from bootstrap import ROOT

Entry = tuple[str, str, str]  # As PyInstaller lists a file: its place in the app, its source, its kind.

PACKAGES = ["kpdesk", "ml/kpdesk_ml", "ontology_export/kpdesk_owl", "resources/kpdesk_resources"]

# Their compiled modules import one another, or are found by name, where PyInstaller cannot see it.
WHOLE_LIBRARIES = [
    *("blis", "cymem", "murmurhash", "preshed", "spacy", "spacy_legacy", "spacy_loggers", "srsly", "thinc"),
    *("pycrfsuite", "pyhornedowl"),
]

# Under the LGPL, so they stay plain files that a user can replace.
REPLACEABLE = ["gensim", "owlready2", "pyhornedowl", "PySide6", "shiboken6"]

UNUSED_MODULES = [
    *("pip", "pkg_resources", "setuptools", "tkinter"),
    *("readline", "_gdbm", "_dbm"),  # They would also bring in libraries under the GPL.
    *("nmslib", "scispacy.linking", "scispacy.candidate_generation"),  # Linking to UMLS.
    *("onnxruntime.quantization", "onnxruntime.tools", "onnxruntime.transformers"),
    *("PySide6.QtNetwork", "gensim.test", "torch.utils.tensorboard"),
]

_UNUSED_FILES = [
    *("torch/test/*", "torch/include/*", "torch/share/*", "torch/lib/*test*", "torch/bin/*"),
    *("gensim/test/*", "*/tests/*", "*.c", "*.cpp", "*.h", "*.pxd", "*.pyx", "*.lib"),
    *("owlready2/hermit/*", "owlready2/pellet/*"),  # Java reasoners.
    "simplemma/*.plzma",
    "onnxruntime/capi/libonnxruntime.*",  # For C programs. The Python module holds its own copy.
    "*.dist-info/direct_url.json",  # It names the folder that the app was built in.
    "PySide6/opengl32sw.dll",
    "PySide6/*translations/*",
    *(
        f"PySide6/*plugins/{plugin}"
        for plugin in (
            *("egldeviceintegrations/*", "generic/*", "xcbglintegrations/*", "wayland-graphics-*"),
            *("imageformats/*", "*virtualkeyboard*", "platformthemes/*gtk*"),
            *(f"platforms/*q{name}*" for name in ("eglfs", "linuxfb", "minimal", "vkkhr", "vnc")),
        )
    ),
]
_USED_ALL_THE_SAME = [
    *("torch/bin/torch_shm_manager", "simplemma/*/en.plzma", "*/imageformats/*qsvg.*"),
    "owlready2/pellet/LICENSE.txt",  # So that the folder exists: owlready2 lists it on import.
]


def _own_files() -> list[tuple[Path, Path]]:
    """Each file of kpdesk's packages, with its place in the app."""
    return [
        (path, path.relative_to((ROOT / package).parent))
        for package in PACKAGES
        for path in sorted((ROOT / package).rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    ]


def _is_module(place: Path) -> bool:
    return place.suffix == ".py" and "migrations" not in place.parts  # Alembic reads those as files.


def own_modules() -> list[str]:
    return [
        ".".join(place.with_suffix("").parts).removesuffix(".__init__")
        for _, place in _own_files()
        if _is_module(place)
    ]


def own_data() -> list[tuple[str, str]]:
    return [(str(path), str(place.parent)) for path, place in _own_files() if not _is_module(place)]


def is_used(place: str) -> bool:
    def matches(patterns: list[str]) -> bool:
        return any(fnmatch(PurePath(place).as_posix(), pattern) for pattern in patterns)

    return not matches(_UNUSED_FILES) or matches(_USED_ALL_THE_SAME)


def used_binaries(binaries: list[Entry], links_of: Callable[[str], Iterable[str]]) -> list[Entry]:
    """Also drops the libraries that only an unused plugin links to, such as all of GTK."""
    sources = {PurePath(place).name: source for place, source, _ in binaries}

    def reach(entries: Iterable[Entry]) -> set[str]:
        reached: set[str] = set()
        waiting = [source for _, source, _ in entries]
        while waiting:
            found = {PurePath(link).name for link in links_of(waiting.pop())} & sources.keys() - reached
            reached |= found
            waiting += (sources[name] for name in found)
        return reached

    used = [entry for entry in binaries if is_used(entry[0])]
    doubtful = reach(entry for entry in binaries if not is_used(entry[0]))
    orphans = doubtful - reach(entry for entry in used if PurePath(entry[0]).name not in doubtful)
    return [entry for entry in used if PurePath(entry[0]).name not in orphans]


def used_data(data: list[Entry], binaries: list[Entry]) -> list[Entry]:
    """Also drops the symbolic links to binaries that are gone."""
    used = [entry for entry in data if is_used(entry[0])]
    present = {PurePath(place).name for place, _, kind in binaries + used if kind != "SYMLINK"}
    return [
        (place, source, kind)
        for place, source, kind in used
        # A link inside a macOS framework leads to a folder.
        if kind != "SYMLINK" or PurePath(source).name in present or ".framework" in place
    ]
