#!/bin/sh
# Checks what is in an installation, and that its command works there. Takes the prefix.
set -eu
checkout=$(cd "$(dirname "$0")/../.." && pwd)
prefix=$1
. "$checkout/tools/common.sh"
. "$checkout/tests/packaging/manual.sh"
unset LD_LIBRARY_PATH
cd "$(mktemp -d "$HOME/elsewhere.XXXXXX")"

if grep -rlF "$checkout/" "$prefix"; then fail "these name the checkout"; fi
[ -z "$(find "$prefix" -type l -lname '/*')" ] || fail "a link leads out of $prefix"

for page in "$prefix"/share/doc/myriad/README.md "$prefix"/share/doc/myriad/docs/*.md; do
  grep -oE '\]\([^)#:]+[)#]' "$page" | sed 's/^..//; s/.$//' | while read -r link; do
    [ -e "$(dirname "$page")/$link" ] || fail "$page links to $link, which is not installed"
  done
done

# The public symbols are exactly the functions that the headers declare.
for library in myriad myriad_scene myriad_inspect; do
  readelf -d "$prefix/lib/lib$library.so" | grep -qF "soname: [lib$library.so.1]" || fail "$library's soname"
  nm -D --defined-only "$prefix/lib/lib$library.so" >>symbols
done
awk '$3 !~ /MYRIAD_PRIVATE_|^MYRIAD_1$/ { sub(/@@MYRIAD_1$/, "", $3); print $3 }' symbols | sort >exported
cat "$prefix"/include/myriad/*.h | tr '\n' ' ' | grep -oE 'MYR_API [a-z_0-9 *]+\(' |
  grep -oE 'myr_[a-z_0-9]+\($' | tr -d '(' | sort >declared
diff declared exported || fail "the headers (<) and the shared libraries (>) disagree"
if nm -g --defined-only "$prefix"/lib/*.a | grep -E '^[0-9a-f]+ . ' | grep -v ' myr_'; then
  fail "a game's own names could clash with these"
fi

strict="-Wall -Wextra -Wpedantic -Wconversion -Werror -fsyntax-only -I$prefix/include"
# shellcheck disable=SC2086 # a list of words
{
  cc -std=c11 $strict -x c "$prefix"/include/myriad/*.h
  c++ -std=c++11 $strict -Wold-style-cast -x c++ "$prefix"/include/myriad/*.h
}

ln -s "$prefix/bin/myriad" myriad
for folder in "$checkout"/samples/*/; do
  sample=$(basename "$folder")
  [ ! -f "$folder$sample.scene.json" ] || quietly ./myriad run "$sample" --ticks 2
done
for scene in "$prefix"/share/myriad/samples/speed/*.scene.json; do quietly ./myriad check "$scene"; done
quietly ./myriad new meadow
quietly ./myriad run meadow/meadow.scene.json --ticks 60
quietly man -l "$prefix/share/man/man1/myriad.1"

./myriad play arena --no-open >address 2>complaints &
trap 'kill $!' EXIT
until grep -q '^http' address; do
  kill -0 $! || fail "myriad play has stopped: $(cat complaints)"
  sleep 0.1
done
node -e 'fetch(process.argv[1]).then((page) => page.text()).then(console.log)' "$(grep '^http' address)" |
  grep -q '<script' || fail "myriad play serves no page"
