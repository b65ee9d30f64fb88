# PyInstaller's recipe for all three systems. Run it with: python3 installer/bootstrap.py build
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

sys.path.insert(0, SPECPATH)
import contents
import notices

MADE = contents.ROOT / "build"  # Where freeze.py has put the icons.
ICON = {"win32": str(MADE / "kpdesk.ico"), "darwin": str(MADE / "kpdesk.icns")}.get(sys.platform)

hidden = contents.own_modules() + ["sqlalchemy.dialects.sqlite"]
for library in contents.WHOLE_LIBRARIES:
    hidden += collect_submodules(library, lambda name: "tests" not in name.split("."))
data = contents.own_data() + collect_data_files("simplemma") + collect_data_files("owlready2")
# kpdesk reads its version there, and spaCy the entry points that name a pipeline's parts.
for distribution in ("kpdesk", "spacy", "spacy-legacy", "spacy-loggers", "thinc"):
    data += copy_metadata(distribution)

analysis = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    pathex=[str((contents.ROOT / package).parent) for package in contents.PACKAGES],
    hiddenimports=hidden,
    datas=data,
    excludes=contents.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "pdf", "svg"]}},
    module_collection_mode=dict.fromkeys(contents.REPLACEABLE, "pyc"),
)
binaries = contents.used_binaries(analysis.binaries, lambda path: [name for name, _ in get_imports(path)])
data = contents.used_data(analysis.datas, binaries)
(MADE / notices.NAME).write_text(notices.gather([*analysis.pure, *binaries, *data]), encoding="utf-8")

modules = PYZ(analysis.pure)


def program(name, console):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=ICON, upx=False)


programs = [program("kpdesk", console=sys.platform != "darwin")]
if sys.platform == "win32":  # There, a program either has a console or can never have one.
    programs.append(program("kpdeskw", console=False))
folder = COLLECT(*programs, binaries, data, name="kpdesk", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="kpdesk.app",
        icon=ICON,
        version=version("kpdesk"),
        bundle_identifier="org.kpdesk.kpdesk",
        info_plist={
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": "kpdesk project",
                    "CFBundleTypeRole": "Editor",
                    "CFBundleTypeIconFile": "kpdesk.icns",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": ["org.kpdesk.project"],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": "org.kpdesk.project",
                    "UTTypeDescription": "kpdesk project",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["kpdesk"]},
                }
            ],
        },
    )
