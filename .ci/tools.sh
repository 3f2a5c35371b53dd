# What the stages share.

# need_debian PACKAGE...
need_debian() {
  local package missing=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# install_in FOLDER NPM_ARGUMENT...: installs into a new project outside the checkout.
install_in() {
  rm -rf "$1"
  mkdir -p "$1"
  echo '{ "private": true }' >"$1/package.json"
  (cd "$1" && npm install "${@:2}")
}

# smoke FOLDER native|PATTERN: uses the package installed there, on native code or a fallback whose reason matches.
smoke() {
  cp "$CI_ROOT/test/package/smoke.mjs" "$1"
  (cd "$1" && node smoke.mjs "$CI_ROOT/test/files" "$2")
}
