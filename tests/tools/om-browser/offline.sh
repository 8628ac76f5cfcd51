#!/bin/sh
# Runs a command in a network namespace that has only loopback, so that no browser can reach a real site.
set -eu
PATH=$PATH:/usr/sbin:/sbin
if ! unshare --net --map-root-user true; then
  echo "$0: cannot make a network namespace. Run this on Linux, as root or with user namespaces allowed:" >&2
  echo "  sysctl kernel.unprivileged_userns_clone=1, or on Ubuntu kernel.apparmor_restrict_unprivileged_userns=0" >&2
  exit 2
fi
exec unshare --net --map-root-user sh -c 'ip link set lo up && exec "$@"' sh "$@"
