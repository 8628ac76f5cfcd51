#!/bin/sh
# completions.sh FOLDER
# Presses Tab in the real bash, zsh and fish, with the scripts that the build left in FOLDER.
set -eu

scripts=$(cd "$1" && pwd)
press_tab=$(cd "$(dirname "$0")" && pwd)/press_tab.zsh
home=$(mktemp -d "${TMPDIR:-/tmp}/onememory-tab.XXXXXX")
trap 'rm -rf "$home"' EXIT
cd "$home"
mkdir notes
touch export.zip nothing.txt

# Each line has the typed text and its expected completion.
cat >cases <<'TEXT'
om-grep --mem|om-grep --memories
om-grep cors --category pref|om-grep cors --category preference
om-grep --category=got|om-grep --category=gotcha
om-grep --tool cod|om-grep --tool codex
om-grep expo|om-grep expo
om-grep --limit expo|om-grep --limit expo
om-edit arc|om-edit archive
om-edit --json unp|om-edit --json unpin
om-edit add arc|om-edit add arc
om-edit add tabs --cat|om-edit add tabs --category
om-edit forget --mentions res|om-edit forget --mentions restating
om-export --format ins|om-export --format instructions
om-export -o no|om-export -o notes
om-export --into noth|om-export --into nothing.txt
om-init --skip gem|om-init --skip gemini_cli
om-parse expo|om-parse export.zip
om-parse --source chat|om-parse --source chatgpt
om-capture --conn|om-capture --connect-to
om-status --completion z|om-status --completion zsh
TEXT
cut -d'|' -f2 cases >wanted
set --
while IFS='|' read -r typed _; do set -- "$@" "$typed"; done <cases

clean() { env -i HOME="$home" PATH="$scripts/../bin:$PATH" TERM=vt100 COLUMNS=200 "$@"; }
compare() {
  sed 's|/$||' | diff wanted -
  echo "$1 completes all $(wc -l <cases | tr -d ' ') lines."
}

clean zsh -f "$press_tab" 'bash --norc --noprofile' \
  "for each in '$scripts'/om-*; do [[ \$each == *.fish ]] || . \"\$each\"; done" "$@" | compare bash
clean zsh -f "$press_tab" 'zsh -f' \
  "fpath=('$scripts' \$fpath); autoload compinit; compinit -u; bindkey -e" "$@" | compare zsh
# Fish can list its completions directly. It also lists fuzzy matches, which Tab skips if one has the typed prefix.
# shellcheck disable=SC2016 # For fish.
clean fish --no-config -c '
  set -p fish_complete_path $argv[1]
  for line in $argv[2..]
    set parts (string split -r -m1 " " -- $line)
    set offers (complete -C $line | cut -f1 | string match -- "$parts[2]*")
    if test (count $offers) = 1; echo $parts[1] $offers; else; echo $line; end
  end' "$scripts" "$@" | compare fish
