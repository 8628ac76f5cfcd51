#!/bin/sh
# layers.sh [ROOT]   checks that includes point one way, and names each one that does not.
#
# A folder of common/ may include only itself and the folders before it in common/CMakeLists.txt. A tool may
# include itself and any of those folders.
set -eu
cd "${1:-.}"

folders=$(sed -n '/^set(folders/,/)/p' common/CMakeLists.txt | sed '1d; s/)//' | tr '\n' ' ')
grep -rn --include='*.h' --include='*.cc' '^#include "\(common\|tools\|tests\|\.\.\)/' common tools |
  awk -F '[:"]' -v folders="$folders" '
    BEGIN { count = split(folders, order, " ") }

    # The position of the folder of common/ that holds the file, or 0.
    function layer(path,    at) {
      for (at = 1; at <= count; ++at) if (index(path, "common/" order[at] "/") == 1) return at
      return 0
    }
    function tool(path,    parts) { split(path, parts, "/"); return parts[1] == "tools" ? parts[2] : "" }
    function report(problem) { print $1 ":" $2 ": " problem; failed = 1 }

    tool($1) != "" {
      if (!layer($4) && tool($4) != tool($1)) report("a tool may not include " $4 "; move what is shared to common/")
      next
    }
    !layer($1) { report("this folder is not listed in common/CMakeLists.txt"); next }
    !layer($4) || layer($4) > layer($1) {
      report($4 " is not in an earlier folder than " order[layer($1)] "; see the order in common/CMakeLists.txt")
    }
    END { exit failed }' >&2
