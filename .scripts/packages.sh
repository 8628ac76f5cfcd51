#!/bin/sh
# packages.sh check|install JOB...
# Names the system packages that the jobs of packages.txt lack; `install` then installs them. It looks for
# the command or header itself, so a library counts however it was installed.
set -euf

mode=$1
shift
jobs=" $* "
table=$(dirname "$0")/packages.txt

has() { command -v "$1" >/dev/null 2>&1; }

manager=none
for candidate in brew dnf apt-get; do
  if has "$candidate"; then manager=$candidate; fi
done
includes=/usr/local/include
if [ "$manager" = brew ]; then includes=$(brew --prefix)/include; fi

has_header() {
  if [ -e "/usr/include/$1" ] || [ -e "$includes/$1" ]; then return 0; fi
  # shellcheck disable=SC2086 # These variables hold several words.
  printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$1" |
    ${CXX:-c++} ${CXXFLAGS:-} -std=c++17 -E -x c++ - >/dev/null 2>&1
}

choices() { echo "$1" | tr '|' ' '; }

is_present() {
  for each in $(choices "$1"); do
    case $each in
      c++) has "${CXX:-c++}" && return 0 ;;
      py:*) python3 -c "import ${each#py:}" 2>/dev/null && return 0 ;;
      \<*) has_header "$(echo "$each" | tr -d '<>')" && return 0 ;;
      *) has "$each" && return 0 ;;
    esac
  done
  return 1
}

missing_packages() {
  while read -r job probe apt dnf brew; do
    case $jobs in *" $job "*) ;; *) continue ;; esac
    if is_present "$probe"; then continue; fi
    case $manager in
      apt-get) echo "$apt" ;;
      dnf) echo "$dnf" ;;
      brew) if [ "$brew" = - ]; then echo xcode; else echo "$brew"; fi ;;
      none) echo "$probe" ;;
    esac
  done <"$table" | sort -u
}

# Of each a|b, the first that apt knows, or else the first.
resolve() {
  for package in $1; do
    chosen=${package%%|*}
    if [ "$manager" = apt-get ] && [ "$chosen" != "$package" ]; then
      for each in $(choices "$package"); do
        if apt-cache show "$each" 2>/dev/null | grep -q '^Version'; then
          chosen=$each
          break
        fi
      done
    fi
    printf ' %s' "$chosen"
  done
}

stop() {
  echo "  hint: $1" >&2
  exit 2
}

missing=$(missing_packages)
if [ -z "$missing" ]; then exit 0; fi
echo "Missing system packages:$(resolve "$missing")" >&2

case $missing in *xcode*) stop "install Apple's command line tools first: xcode-select --install" ;; esac
if [ "$manager" = none ]; then stop "found none of apt, dnf and Homebrew; install these with your package manager"; fi
sudo=
if [ "$manager" != brew ] && [ "$(id -u)" != 0 ]; then sudo='sudo '; fi
if [ "$mode" = check ]; then
  stop "'make run' and 'make test' install them; or run: $sudo$manager install$(resolve "$missing")"
fi
if [ -n "$sudo" ] && ! has sudo; then stop "there is no sudo; as root, run: $manager install$(resolve "$missing")"; fi

echo "Installing them with $sudo$manager." >&2
# shellcheck disable=SC2046,SC2086 # Lists of words.
case $manager in
  apt-get)
    $sudo apt-get update -qq || echo "Some package lists could not be updated; going on with the old ones." >&2
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-remove \
      $(resolve "$missing") ||
      stop "if apt must remove a package first (an older Boost), let it: ${sudo}apt-get install$(resolve "$missing")"
    ;;
  dnf) $sudo dnf install -y $(resolve "$missing") ;;
  brew) brew install $(resolve "$missing") ;;
esac

missing=$(missing_packages)
if [ -n "$missing" ]; then
  echo "Still not found:$(resolve "$missing")" >&2
  stop "the system's version may be too old, or outside PATH and the compiler's search path"
fi
