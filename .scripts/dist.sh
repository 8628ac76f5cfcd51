#!/bin/sh
# dist.sh BUILD
# Packs a finished build into BUILD/packages: a tarball; the extension's zip; a .deb where there is dpkg; and, in a git checkout, the
# source of HEAD with a Homebrew formula for it. DEBFULLNAME and DEBEMAIL name the .deb's maintainer.
set -eu
umask 022

build=$(cd "$1" && pwd)
out=$build/packages
version=$("$build/bin/om-grep" --version | sed 's/.* //')
work=$(mktemp -d "${TMPDIR:-/tmp}/onememory-dist.XXXXXX")
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
rm -rf "$out"
mkdir -p "$out"

has() { command -v "$1" >/dev/null 2>&1; }

# Installing by component does not overwrite the list of files that `make uninstall` reads.
stage() { DESTDIR='' cmake --install "$build" --component Unspecified --prefix "$1" --strip >/dev/null; }

make_tarball() {
  name=onememory-$version-$(uname -s | tr '[:upper:]' '[:lower:]')-$(uname -m)
  stage "$work/$name"
  # If root unpacks the archive, the files must belong to root and not to the builder's user id.
  owner='--uid 0 --gid 0'
  if tar --version | grep -q GNU; then owner='--owner 0 --group 0'; fi
  # shellcheck disable=SC2086 # Several words.
  tar $owner -czf "$out/$name.tar.gz" -C "$work" "$name"
}

# The packages of what the tools link. libcurl and oneDNN are opened at run time, unseen by dpkg-shlibdeps.
dependencies() {
  : >"$work/debian/control"
  linked=$(cd "$work" && dpkg-shlibdeps -O debian/onememory/usr/bin/*)
  onednn=$(sed -n 's/^DNNL_LIBRARY:FILEPATH=//p' "$build/CMakeCache.txt")
  if [ -n "$onednn" ]; then onednn=$(dpkg-query -S "$(readlink -f "$onednn")" | cut -d: -f1); fi
  echo "${linked#shlibs:Depends=}, libcurl4${onednn:+, $onednn}"
}

# The source packages of the libraries that may be linked statically. A fix to one of them calls for a rebuild.
# shellcheck disable=SC2016 # The fields are for dpkg-query.
built_using() {
  for archive in libmd.a libre2.a libstemmer.a libutf8proc.a libstdc++.a; do
    path=$(${CXX:-c++} -print-file-name=$archive)
    if [ -f "$path" ]; then dpkg-query -S "$(readlink -f "$path")" 2>/dev/null | cut -d: -f1; fi
  done | xargs dpkg-query -W -f '${source:Package} (= ${source:Version}), ' libfmt-dev | sed 's/, $//'
}

make_deb() {
  root=$work/debian/onememory
  doc=$root/usr/share/doc/onememory
  maintainer="${DEBFULLNAME:-OneMemory}${DEBEMAIL:+ <$DEBEMAIL>}"
  stage "$root/usr"
  mkdir "$root/DEBIAN"
  strip --remove-section=.comment --remove-section=.note "$root"/usr/bin/*
  mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
  cat >"$doc/copyright" <<TEXT
OneMemory has no licence yet, and this file grants none.

Its tools contain parts of these libraries, whose terms are in the copyright
files of their packages: Boost, cxxopts, fmt, the GNU C++ library, RapidJSON,
libmd, protozero, RE2, Snowball, utf8proc and xxHash.
TEXT
  gzip -9n >"$doc/changelog.gz" <<TEXT
onememory ($version) unstable; urgency=medium

  * Made by "make package". See onememory-changes(7) for what is new.

 -- ${DEBFULLNAME:-OneMemory} <${DEBEMAIL:-}>  $(date -R)
TEXT
  find "$root/usr/share/man" -type f -exec gzip -9n {} +

  depends=$(dependencies)
  cat >"$root/DEBIAN/control" <<TEXT
Package: onememory
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: $depends
Recommends: ca-certificates, cron | cron-daemon
Suggests: git, libnss3-tools
Built-Using: $(built_using)
Section: utils
Priority: optional
Description: one memory for all your AIs
 OneMemory records your own chats with AI assistants, distils a few true
 memories from them, and hands those to any assistant. It is a few small
 tools over plain JSON files in ~/.onememory. Start with om-init.
TEXT
  (cd "$root" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)
  chmod -R u=rwX,go=rX "$root"
  dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$out" >/dev/null
}

make_formula() {
  archive=$out/onememory-$version.tar.gz
  git archive --prefix "onememory-$version/" -o "$archive" HEAD
  url=file://$(printf '%s' "$archive" | sed 's/%/%25/g; s/ /%20/g; s/#/%23/g; s/&/%26/g; s/|/%7C/g')
  sum=$(cmake -E sha256sum "$archive" | cut -c1-64)
  sed "/^#/d; s|@URL@|$url|; s|@SHA256@|$sum|" examples/homebrew/onememory.rb >"$out/onememory.rb"
}

make_tarball
cp "$build/onememory-extension.zip" "$out/onememory-extension-$version.zip"
if has dpkg-shlibdeps; then make_deb; else echo "No .deb: there is no dpkg-shlibdeps." >&2; fi
if [ -e .git ] && has git; then make_formula; else echo "No formula: this is not a git checkout." >&2; fi
ls -1 "$out"/*
