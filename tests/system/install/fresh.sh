#!/bin/sh
# fresh.sh FOLDER [STEP...]
# Builds, installs and uses the last commit as a new user would, in a fresh Debian 12 that is bootstrapped into
# FOLDER. It needs root and a Debian mirror ($MIRROR, else debootstrap's own). Name steps to repeat only those.
set -eu

if [ "$(id -u)" != 0 ]; then
  echo "fresh.sh: only root can make a chroot" >&2
  echo "  hint: sudo make test-install" >&2
  exit 2
fi
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
source=$(cd "$(dirname "$0")/../../.." && pwd)
builder=$folder/builder # Gets the compiler and the libraries.
bare=$folder/bare       # Gets only what the package asks for.

# inside ROOT USER SCRIPT runs SCRIPT in a chroot, with its own mount and PID namespaces so that nothing outlives it.
inside() {
  # shellcheck disable=SC2016 # For the inner shell.
  unshare --mount --pid --fork --kill-child --mount-proc="$1/proc" sh -ec '
    mount --rbind /dev "$1/dev"
    exec chroot "$1" /usr/bin/env -i /bin/su --login "$2" -c "set -e; $3"' sh "$@" </dev/null
}

bootstrap() {
  rm -rf --one-file-system "$builder" "$bare"
  debootstrap --variant=minbase bookworm "$bare" ${MIRROR:+"$MIRROR"} >"$folder/debootstrap.log"
  printf '#!/bin/sh\nexit 101\n' >"$bare/usr/sbin/policy-rc.d" # No package starts a service.
  chmod +x "$bare/usr/sbin/policy-rc.d"
  inside "$bare" root 'useradd -m -s /bin/bash alice; useradd -m -s /bin/bash bob; apt-get update -qq'
  cp -R "$source/examples/home" "$bare/srv/history"
  cp "$source/tests/system/install/main_job.sh" "$bare/srv"
  chmod -R a+rX "$bare/srv"
  cp -a "$bare" "$builder"
}

clone() {
  inside "$builder" root 'DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends cron git make sudo >/dev/null
    echo "alice ALL=(ALL) NOPASSWD: ALL" >/etc/sudoers.d/alice'
  git clone --quiet --bare --no-hardlinks "$source" "$builder/srv/onememory.git"
  inside "$builder" root 'chown -R alice /srv/onememory.git'
  inside "$builder" alice 'git clone --quiet file:///srv/onememory.git'
}

# The only step that compiles. The later steps install its output.
readme() { inside "$builder" alice "export JOBS=${JOBS:-2}; cd onememory; make run; make test"; }

packages() {
  inside "$builder" alice "export JOBS=${JOBS:-2}; cd onememory; make package"
  cp "$builder"/home/alice/onememory/build/packages/* "$bare/srv"
}

# Suppresses the tags about a contact address and a copyright holder, which the project does not have.
policy() {
  lintian --allow-root --fail-on error,warning \
    --suppress-tags malformed-contact,bogus-mail-host-in-debian-changelog,copyright-without-copyright-notice "$bare"/srv/onememory_*.deb
}

# Moves the checkout away, to show that the installed tools do not depend on it.
from_clone() {
  inside "$builder" alice "export JOBS=${JOBS:-2}; make -C onememory install PREFIX=~/.local >/dev/null; mv onememory away"
  inside "$builder" alice 'sh /srv/main_job.sh ~/.local'
  inside "$builder" alice 'mv away onememory; make -C onememory uninstall; ! find ~/.local -type f | grep .'
}

from_deb() {
  inside "$bare" root 'DEBIAN_FRONTEND=noninteractive apt-get install -y -qq /srv/onememory_*.deb >/dev/null'
  inside "$bare" alice 'sh /srv/main_job.sh /usr'
  inside "$bare" root 'dpkg --verify onememory; dpkg --purge onememory; ! find /usr -name "om-*" | grep .'
}

# Relies on the libraries that from_deb installed.
from_tarball() {
  inside "$bare" bob 'mkdir -p .local; tar -xzf /srv/onememory-*-linux-*.tar.gz --strip-components=1 -C .local'
  inside "$bare" bob 'sh /srv/main_job.sh ~/.local'
}

if [ $# = 0 ]; then set -- bootstrap clone readme packages from_clone from_deb from_tarball policy; fi
for step in "$@"; do
  printf '\n=== %s\n' "$step"
  "$step"
done
echo "All passed."
