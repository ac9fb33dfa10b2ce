# shellcheck shell=sh disable=SC2154 # the script that sources this sets the variables
# Follows docs/installing.md, in a home folder of its own. Needs $checkout.

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Takes a page, a heading, a language, and which such block under that heading (default: the first).
block() {
  awk -v heading="## $2" -v opening="\`\`\`$3" -v wanted="${4:-1}" '
    /^## / { is_inside = $0 == heading }
    $0 == "```" { is_printing = 0 }
    is_printing { print; found = 1 }
    is_inside && $0 == opening && ++count == wanted { is_printing = 1 }
    END { exit !found }' "$checkout/$1" || fail "$1 has no $3 block under '$2'"
}

manual() { block docs/installing.md "$@"; }

# Turns what the manual says of C into the same for $language.
translate() {
  case $language in
  c) cat ;;
  c++) sed 's/game\.c/game.cpp/; s/^cc game/c++ game/; s/project(game C)/project(game CXX)/' ;;
  esac
}

# Takes a script, and runs it. What it prints is left in $output.
follow() {
  [ -n "$1" ] || fail "there is nothing to run"
  quietly sh -ec "$1"
}

# Takes what the last script should have printed last, and the route's name.
expect() {
  last=$(printf '%s\n' "$output" | tail -n 1)
  if [ -z "$1" ] || [ "$last" != "$1" ]; then fail "$2 printed '$last', and not '$1'"; fi
  printf '%-44s %s\n' "$2" "$last"
}

# Starts ~/game afresh, with the source on standard input, and leaves the shell there.
start_game() {
  cd "$HOME" && rm -rf game && mkdir game && cd game || exit 1
  tee game.c >game.cpp
}
