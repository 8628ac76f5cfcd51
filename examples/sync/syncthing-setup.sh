#!/bin/sh
# syncthing-setup.sh DEVICE   shares this machine's store, empty or full, with the Syncthing device DEVICE.
#
# Run it on both machines, while Syncthing runs. Each shows its id under Actions, Show ID.
# The other machine gets whole chats, unencrypted: read onememory-sync(7).
set -eu
[ $# -eq 1 ] || { echo "usage: syncthing-setup.sh DEVICE" >&2; exit 2; }

# Syncthing does not sync .stignore, so om-dream must create it on each machine before the folder is shared.
om-dream
store=$(cd "${ONEMEMORY_HOME:-$HOME/.onememory}" && pwd)
grep -q '^/local' "$store/.stignore"

config() { syncthing cli config "$@"; }
config devices list | grep -qxF "$1" || config devices add --device-id "$1"
config folders list | grep -qx onememory || config folders add --id onememory --label OneMemory --path "$store"
# A conflict copy holds turns, so Syncthing must never drop one.
config folders onememory max-conflicts set -- -1
config folders onememory devices list | grep -qxF "$1" || config folders onememory devices add --device-id "$1"
