#!/bin/sh
# git-setup.sh REMOTE   connects this machine's store, empty or full, to a git repository, and syncs once.
#
# Make the repository first, on a machine of your own:
#   ssh server 'umask 077; git init --bare memory.git'
# Then, on each machine:
#   sh git-setup.sh server:memory.git
# It will hold whole chats, unencrypted, in its history: read onememory-sync(7).
set -eu
[ $# -eq 1 ] || { echo "usage: git-setup.sh REMOTE" >&2; exit 2; }
remote=$1
if [ -d "$remote" ]; then remote=$(cd "$remote" && pwd); fi
store=${ONEMEMORY_HOME:-$HOME/.onememory}
umask 077

om-dream # Creates the store, and its .gitignore and .gitattributes.
if [ ! -d "$store/.git" ]; then
  git -C "$store" init --quiet
  git -C "$store" symbolic-ref HEAD refs/heads/main
fi
git -C "$store" config remote.origin.url "$remote"
git -C "$store" config remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'
exec sh "$(dirname "$0")/git-sync.sh"
