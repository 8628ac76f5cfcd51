#!/bin/sh
# git-sync.sh   commits the store, merges what other machines have pushed, runs om-dream, and pushes.
#
# Run git-setup.sh once first. It prints nothing unless there is a problem, so it suits cron:
#   */15 * * * *  sh /path/to/git-sync.sh
# The remote gets whole chats and keeps them in its history: read onememory-sync(7).
set -eu
umask 077
script=$(cd "$(dirname "$0")" && pwd)/$(basename "$0")
cd "${ONEMEMORY_HOME:-$HOME/.onememory}"
ONEMEMORY_HOME=$(pwd)
export ONEMEMORY_HOME

say() { echo "git-sync.sh: $*" >&2; }
git() { command git -c user.name=OneMemory -c user.email=onememory@localhost -c commit.gpgSign=false "$@"; }

# locked NAME STEP   runs a step of this script while holding the store's lock NAME. macOS has no flock(1).
locked() {
  mkdir -p local/locks
  if command -v flock >/dev/null; then
    flock -o "local/locks/$1" sh "$script" "$2"
  else
    perl -e 'open(L, ">>", shift) && flock(L, 2) or die "$!\n"; exit(system(@ARGV) != 0)' \
      "local/locks/$1" sh "$script" "$2"
  fi
}

# Resolves the conflicts that merge=union leaves: files that one side deleted or damaged, and files that are not NDJSON.
resolve_conflicts() {
  git -c core.quotePath=false diff --name-only --diff-filter=U | while IFS= read -r file; do
    git show ":2:$file" >local/ours 2>/dev/null || :
    git show ":3:$file" >local/theirs 2>/dev/null || :
    case $file in
      *.ndjson) LC_ALL=C sort -u -o local/ours local/ours local/theirs ;;
      config.json)
        if [ -s local/ours ] && [ -s local/theirs ]; then
          cp local/theirs config.conflict.json
          say "both machines changed config.json; this one's counts, and the other's is now config.conflict.json"
        fi
        ;;
    esac
    if [ -s local/ours ]; then mv local/ours "$file"; else mv local/theirs "$file"; fi
    rm -f local/ours local/theirs
    git add -- "$file"
  done
}

commit() {
  resolve_conflicts
  # Restore record files that were deleted by hand, so that the deletion does not spread to other machines.
  git ls-files -z --deleted -- hippocampus journal | git checkout-index -z --stdin
  git add --all
  if [ -f .git/MERGE_HEAD ] || ! git diff --cached --quiet; then git commit --quiet --no-verify --message Sync; fi
}

merge() {
  commit
  git merge --quiet --ff --no-edit --allow-unrelated-histories -X no-renames "$upstream" >/dev/null ||
    { [ -f .git/MERGE_HEAD ] && commit; }
}

# If local/ were synced, a merge would replace this machine's id and keys with another's.
refuse_local_files() {
  git check-ignore --quiet --no-index local/device.json &&
    [ -z "$(git ls-files -- local cortex)$(git ls-tree --name-only "$upstream" -- local cortex 2>/dev/null)" ] &&
    return
  say "local/ or cortex/ is in the repository, or is not ignored; onememory-sync(7) tells how to start a new one"
  exit 2
}

exchange() {
  # Save edits made by hand in the journal. If om-dream fails, it prints the reason, and the turns are still synced.
  status=0
  om-dream || status=$?
  # Another machine may push between the fetch and the push.
  for _ in 1 2 3; do
    git fetch --quiet origin
    refuse_local_files
    # Hold the write lock, so that git cannot replace a file while a turn is being appended to it.
    if git rev-parse --quiet --verify "$upstream" >/dev/null; then locked write merge; fi
    om-dream || status=$?
    locked write commit
    if complaint=$(git push --quiet origin "$branch" 2>&1); then exit "$status"; fi
  done
  say "$complaint"
  exit 2
}

[ -d .git ] || { say "$ONEMEMORY_HOME is no repository; run git-setup.sh first"; exit 2; }
branch=$(git symbolic-ref --short HEAD)
upstream=refs/remotes/origin/$branch
case ${1:-} in
  '') locked git exchange ;;
  commit | merge | exchange) "$1" ;;
  *) say "it takes no argument; ONEMEMORY_HOME names another store"; exit 2 ;;
esac
