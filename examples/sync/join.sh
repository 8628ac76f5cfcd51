#!/bin/sh
# join.sh FOLDER   merges the store in FOLDER into this machine's store. FOLDER is not changed.
#
# FOLDER can be a copy of a store or an unpacked backup. To move to a new machine:
#   scp -r old-machine:.onememory old-store && sh join.sh old-store
# If you have edited files in its cortex/, run om-dream on that store first.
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
    # Nothing is overwritten. The tools read records from files of any name, and ignore duplicates.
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
