#!/bin/sh
# Puts kpdesk in this user's application menu, and makes it open .kpdesk files. --remove undoes that.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/kpdesk.desktop
icon=$data/icons/hicolor/scalable/apps/kpdesk.svg
mime=$data/mime/packages/kpdesk.xml

case ${1:-} in
"")
    mkdir -p "${entry%/*}" "${icon%/*}" "${mime%/*}"
    cp "$here/kpdesk.svg" "$icon"
    cp "$here/kpdesk-mime.xml" "$mime"
    # A desktop entry is unescaped twice: as a string, then as a quoted argument.
    program=$(printf '%s\n' "$here/kpdesk" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    {
        grep -v '^Exec=' "$here/kpdesk.desktop"
        # Through env, because GLib looks for the program before it turns %% back into %.
        printf 'Exec=env "%s" %%f\n' "$program"
    } >"$entry"
    outcome="kpdesk is in your application menu. If you move this folder, run this again."
    ;;
--remove)
    rm -f "$entry" "$icon" "$mime"
    outcome="kpdesk is out of your application menu. Your projects and models are untouched."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

if [ -d "$data/mime/packages" ] && command -v update-mime-database >/dev/null; then
    update-mime-database "$data/mime"
fi
if [ -d "$data/applications" ] && command -v update-desktop-database >/dev/null; then
    update-desktop-database "$data/applications"
fi
echo "$outcome"
