#!/bin/sh
# C#'s part of ./dev bindings. All but `install` and `lint` see only the packages.
set -eu
. tools/common.sh
. bindings/csharp/dotnet.sh

root=$PWD
export MYRIAD_SCENE_FOLDER="$root/bindings/scene"
unity=$MYRIAD_WORK/out/feed/org.myriad.swarms
program() { echo "$MYRIAD_WORK/out/bin/$1/release/$1.dll"; }

# The page's snippets are one program, in the project that `dotnet new console` makes.
write_page_program() {
  mkdir "$1"
  awk '/^```/ { inside = $0 == "```csharp"; next } inside' "$root/docs/csharp.md" >"$1/Program.cs"
  sed 's|</OutputType>|&<LangVersion>latest</LangVersion><ImplicitUsings>enable</ImplicitUsings>|' \
    example/Example.csproj >"$1/Page.csproj"
  sed -i "s|</Solution>|<Project Path=\"$1/Page.csproj\" />&|" Myriad.slnx
}

install_package() {
  sh bindings/csharp/pack.sh "$MYRIAD_WORK/out/feed"
  (cd bindings/csharp && cp -R test example Directory.Build.props Myriad.slnx "$MYRIAD_WORK")
  cd "$MYRIAD_WORK"
  write_page_program page
  dotnet_in "$MYRIAD_WORK/out" build Myriad.slnx
}

# Takes a pattern, and a command that must print it.
expect() {
  pattern=$1
  shift
  printed=$("$@")
  echo "$printed" | grep -qE "$pattern" || {
    printf '%s printed this, and not /%s/:\n%s\n' "$*" "$pattern" "$printed" >&2
    exit 1
  }
}

# Mono compiles the Unity package's sources, and loads its plugin. Then it runs them with no JIT,
# as on a console, for which its own libraries must be compiled ahead of time too.
test_on_mono() {
  need mono-devel
  mkdir mono
  cd mono
  quietly mcs -langversion:7.2 -optimize -unsafe -warnaserror -r:System.Numerics -t:library -out:Myriad.dll -recurse:"$unity/Runtime/*.cs"
  quietly mcs -langversion:7.2 -optimize -unsafe -r:System.Numerics -r:Myriad.dll -out:Tests.exe ../test/*.cs
  export LD_LIBRARY_PATH="$unity/Plugins"
  mono Tests.exe test
  hash=$(dotnet "$(program Tests)" run dotnet.save)
  expect "^$hash\$" mono Tests.exe run mono.save

  libraries=$MYRIAD_TREE/mono-$(mono --version=number)
  mkdir -p "$libraries"
  export MONO_PATH="$libraries"
  for name in mscorlib System System.Core System.Numerics System.Xml System.Configuration System.Security Mono.Security; do
    [ ! -f "$libraries/$name.dll.so" ] || continue
    cp "/usr/lib/mono/4.5/$name.dll" "$libraries"
    quietly mono --aot=full,nodebug "$libraries/$name.dll"
  done
  quietly mono --aot=full Myriad.dll Tests.exe
  mono --full-aot Tests.exe test
  expect "^$hash\$" mono --full-aot Tests.exe run mono.save
}

case $1 in
install) install_package ;;
test)
  need curl
  cd "$MYRIAD_WORK"
  dotnet "$(program Tests)" test
  expect '^(9[0-9][0-9]|1000) of 1000 are near the well' dotnet "$(program Page)"
  expect '^The hero shot [1-9][0-9]+ ghouls, and was bitten [1-9]' dotnet "$(program Example)"
  [ ! -d "$unity" ] || test_on_mono
  ;;
run | resume) dotnet "$(program Tests)" "$@" ;;
bench)
  figures=$(dotnet "$(program Tests)" bench)
  echo "csharp $figures"
  ;;
lint)
  quietly dotnet format whitespace bindings/csharp --folder --verify-no-changes
  dotnet_in "$MYRIAD_WORK" build bindings/csharp/Myriad.slnx -p:Lint=true
  ;;
esac
