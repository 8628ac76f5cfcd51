#!/bin/sh
# run.sh BUILD   runs long seeded histories by git, and by the real Syncthing. Linux only.
#
# Both run in a network namespace that has only loopback. OM_SEEDS says how many histories (8).
set -eu

# shellcheck disable=SC2016
exec unshare --net --map-root-user sh -c 'ip link set lo up && exec "$0" --durations yes "[long],[syncthing]"' \
  "$1/tests/sync_tests"
