#!/bin/sh
# join.sh FOLDER   adds all of another store to this machine's, which may be empty, and leaves FOLDER as it is.
#
# FOLDER is a copy on a stick, a mounted disk, or a backup that you have unpacked. To move to a new machine:
#   scp -r old-machine:.onememory old-store && sh join.sh old-store
# Run om-dream there first if you have edited files in its cortex/.
set -eu
[ $# -eq 1 ] || { echo "usage: join.sh FOLDER" >&2; exit 2; }
[ -d "$1/hippocampus" ] || [ -d "$1/journal" ] || { echo "join.sh: $1 is no store" >&2; exit 2; }
umask 077
om-dream
store=$(cd "${ONEMEMORY_HOME:-$HOME/.onememory}" && pwd)

(cd "$1" && find -H hippocampus journal dreamlog amygdala config.json -type f ! -name '.*' ! -name '*.torn' 2>/dev/null) |
  while IFS= read -r file; do
    target=$store/$file
    if cmp -s "$1/$file" "$target"; then continue; fi
    # Nothing is overwritten. Lines count in whichever file they are, and once only.
    if [ -e "$target" ]; then
      case $file in
        amygdala/uses/* | dreamlog/*) continue ;;
        config.json)
          target=$store/config.conflict.json
          echo "join.sh: this store's config.json counts; the other's is now config.conflict.json" >&2
          ;;
        *) target=${target%.*}.joined-$(cksum <"$1/$file" | cut -d ' ' -f 1).${file##*.} ;;
      esac
    fi
    mkdir -p "${target%/*}"
    cat "$1/$file" >"$store/local/joining"
    mv "$store/local/joining" "$target"
  done
om-dream
