#!/bin/sh
# The man page has every subcommand, and under each, exactly the options that its --help has.
set -eu
myriad=$1
page=$(sed 's/\\-/-/g' "$(dirname "$0")/../cli/myriad.1")

# Takes a pattern for the heading.
section() {
  printf '%s\n' "$page" | awk -v heading="$1" '/^\.S[HS] / { is_in = $0 ~ heading } is_in'
}

options_in() {
  grep -oE -- '--[a-z][a-z-]*' | sort -u | xargs
}

# Takes a command. Its section may refer to those of the shared options.
documented_options() {
  own=$(section "^.SS $1( |\$)")
  {
    printf '%s\n' "$own"
    case $own in *"the engine options"*) section "ENGINE OPTIONS" ;; esac
    case $own in *"the scene options"*) section "SCENE OPTIONS" ;; esac
  } | sed -n '/^\.TP/{n;p;}' | options_in
}

# Takes what is compared, and the lists from --help and from the page.
agree() {
  [ "$2" = "$3" ] && return
  printf 'FAILED: %s differ\n  --help:   %s\n  man page: %s\n' "$1" "$2" "$3"
  exit 1
}

commands=$("$myriad" --help | awk '/^Commands:/ { is_in = 1; next } !NF { is_in = 0 } is_in { print $1 }' | xargs)
agree "the commands" "$commands" "$(printf '%s\n' "$page" | awk '$1 == ".SS" { print $2 }' | xargs)"
for command in $commands; do
  agree "the options of $command" "$("$myriad" "$command" --help | sed "/^Example/,\$d; s/'myriad [^']*'//g" | options_in)" \
    "$(documented_options "$command")"
done
