#!/bin/sh
# demo.sh BIN [HOME]
# Reads the chats in the folder HOME into a temporary store, and shows the memories and a search. HOME is not
# changed. The default is examples/home, whose chats are made up.
set -eu

bin=$(cd "$1" && pwd)
own=${2:-}
case $own in \~ | \~/*) own=$HOME${own#\~} ;; esac
from=${own:-$(dirname "$0")/home}
if [ ! -d "$from" ]; then
  echo "demo.sh: $from is not a folder" >&2
  echo "  hint: name a home folder, as in: make run FROM=\"\$HOME\"" >&2
  exit 2
fi
from=$(cd "$from" && pwd)

store=$(mktemp -d "${TMPDIR:-/tmp}/onememory-demo.XXXXXX")
trap 'rm -rf "$store"' EXIT
trap 'exit 130' INT TERM

om() {
  tool=$1
  shift
  if [ "$from" = "${HOME:-}" ]; then
    # Variables such as CODEX_HOME say where the user's own history is.
    "$bin/om-$tool" --store "$store" "$@"
  elif [ -n "$own" ]; then
    env -i HOME="$from" TERM="${TERM:-}" NO_COLOR="${NO_COLOR:-}" "$bin/om-$tool" --store "$store" "$@"
  else
    # The example's chats grow older every day, and must not fade.
    env -i HOME="$from" TERM="${TERM:-}" NO_COLOR="${NO_COLOR:-}" ONEMEMORY_FADE_DAYS_PROJECT_CONTEXT=0 \
      ONEMEMORY_FADE_DAYS_WORKFLOW=0 ONEMEMORY_FADE_DAYS_GOTCHA=0 ONEMEMORY_FADE_DAYS_PREFERENCE=0 \
      "$bin/om-$tool" --store "$store" "$@"
  fi
}
step() { printf '\n$ %s\n' "$1"; }

printf '\nReading the chats under %s into a scratch store.\n' "$from"
step 'om-parse | om-score --quiet; om-dream'
om parse | om score --quiet
om dream >/dev/null
turns=$(om grep --turns --limit 0 | wc -l | tr -d ' ')
echo "$turns turns gave $(om grep --memories --limit 0 | wc -l | tr -d ' ') memories."

if [ "$turns" = 0 ]; then
  echo "No chats were found there. man/onememory-sources.7 says where om-parse looks."
else
  step 'om-grep --memories --limit 20'
  om grep --memories --limit 20 || [ $? = 1 ]
  suggested=$(om grep --suggested --limit 0 | wc -l | tr -d ' ')
  echo "Found without a model, along with $suggested suggestions. om-init offers a model, which finds more."
  query='that CORS error'
  if [ -n "$own" ]; then query='that error with the tests'; fi
  step "om-grep --limit 3 $query"
  om grep --limit 3 "$query" || [ $? = 1 ]
fi

cat <<'TEXT'

The scratch store is deleted now. To do the same with your own history:

  make run FROM="$HOME"    a trial like this one; it changes nothing in your home folder
  make install             install it (PREFIX=~/.local needs no sudo); then: om-init
TEXT
