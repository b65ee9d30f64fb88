"""Builds the app in dist/. `python3 installer/bootstrap.py build` runs this in the environment it needs."""

import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import notices
from bootstrap import ROOT
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

import kpdesk_resources

INSTALLER, BUILD, DIST = ROOT / "installer", ROOT / "build", ROOT / "dist"
APP = DIST / "kpdesk"


def main(arguments: list[str]) -> None:
    draw_icon(BUILD / "kpdesk.ico", 256)
    draw_icon(BUILD / "kpdesk.icns", 1024)
    places = ["--distpath", str(DIST), "--workpath", str(BUILD / "pyinstaller")]
    run(sys.executable, "-m", "PyInstaller", "--noconfirm", *places, INSTALLER / "kpdesk.spec")
    add_licences(APP)
    if sys.platform == "linux":
        strip(APP)
        shutil.copytree(INSTALLER / "linux", APP, dirs_exist_ok=True)
        shutil.copy(kpdesk_resources.ICON, APP)
    files = [path for path in APP.rglob("*") if path.is_file() and not path.is_symlink()]
    print(f"{APP}: {sum(path.stat().st_size for path in files) / 1e6:,.0f} MB in {len(files):,} files")
    if "--pack" in arguments:
        pack = {"win32": pack_for_windows, "darwin": pack_for_macos}.get(sys.platform, pack_for_linux)
        packed = pack(f"kpdesk-{version('kpdesk')}-{platform.machine().lower()}")
        print(f"{packed}: {packed.stat().st_size / 1e6:,.0f} MB")


def run(*command: str | Path) -> None:
    if subprocess.call(command) != 0:
        raise SystemExit(f"{Path(command[0]).name} failed, for the reason above.")


def draw_icon(target: Path, size: int) -> None:
    reader = QImageReader(str(kpdesk_resources.ICON))
    reader.setScaledSize(QSize(size, size))
    if not reader.read().save(str(target)):
        raise SystemExit(f"Qt could not write {target}.")


def add_licences(folder: Path) -> None:
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    shutil.copy(BUILD / notices.NAME, folder)


def strip(folder: Path) -> None:
    """Removes debugging symbols where they are large. PyInstaller's own option also strips the libraries
    that auditwheel has patched, and some of those then no longer load."""
    packages = ("blis", "gensim", "ml_dtypes", "preshed", "spacy", "srsly", "thinc", "torch", "lib-dynload")
    libraries = [path for name in packages for path in folder.glob(f"_internal/**/{name}/**/*.so")]
    libraries += folder.glob("_internal/libpython*")
    run("strip", "--strip-unneeded", *sorted({path for path in libraries if not path.is_symlink()}))


def pack_for_linux(name: str) -> Path:
    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
        return member

    target = DIST / f"{name}-linux.tar.gz"
    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(APP, APP.name, filter=anonymous)
    return target


def pack_for_windows(name: str) -> Path:
    compiler = shutil.which("iscc") or shutil.which(r"C:\Program Files (x86)\Inno Setup 6\ISCC.exe")
    if not compiler:
        raise SystemExit("Packing needs Inno Setup 6.3 or newer. Install it from https://jrsoftware.org.")
    script = INSTALLER / "windows" / "kpdesk.iss"
    run(compiler, "/Qp", f"/DVersion={version('kpdesk')}", f"/O{DIST}", f"/F{name}-setup", script)
    return DIST / f"{name}-setup.exe"


def pack_for_macos(name: str) -> Path:
    target = DIST / f"{name}.dmg"
    with tempfile.TemporaryDirectory(dir=BUILD) as disk:
        run("ditto", DIST / "kpdesk.app", Path(disk, "kpdesk.app"))  # It keeps links and signatures whole.
        Path(disk, "Applications").symlink_to("/Applications")
        add_licences(Path(disk))
        run("hdiutil", "create", "-volname", "kpdesk", "-srcfolder", disk, "-format", "ULFO", "-ov", target)
    return target


if __name__ == "__main__":
    main(sys.argv[1:])
