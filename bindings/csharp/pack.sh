#!/bin/sh
# Builds the native library, and writes a NuGet package and a Unity package that carry it.
#
#   bindings/csharp/pack.sh FOLDER
set -eu
[ $# = 1 ] || {
  echo "Usage: $0 FOLDER" >&2
  exit 2
}
mkdir -p "$1"
folder=$(cd "$1" && pwd)
cd -P "$(dirname "$0")/../.."
. tools/common.sh
. bindings/csharp/dotnet.sh

case $(uname -sm) in
"Linux x86_64") runtime=linux-x64 ;;
"Linux aarch64") runtime=linux-arm64 ;;
*) echo "The native library can be packed only on Linux, for x86-64 or Arm64" >&2 && exit 2 ;;
esac
version=$(sed -n 's/^#define MYR_VERSION_[A-Z]* //p' include/myriad/base.h | paste -sd .)
native=${MYRIAD_TREE:-$PWD/build-bindings}/native
unity=$folder/org.myriad.swarms

# A GUID comes from the file's path, so that references to it outlive an upgrade.
write_meta() {
  echo "fileFormatVersion: 2"
  echo "guid: $(printf 'org.myriad.swarms/%s' "$1" | md5sum | cut -c 1-32)"
  [ ! -d "$unity/$1" ] || echo "folderAsset: yes"
  case $1 in *.so) cat bindings/csharp/unity/plugin.yaml ;; esac
}

pack_for_unity() {
  need patchelf
  rm -rf "$unity"
  mkdir -p "$unity/Runtime" "$unity/Plugins"
  sed "s/VERSION/$version/" bindings/csharp/unity/package.json >"$unity/package.json"
  cp bindings/csharp/unity/Myriad.asmdef "$unity/Runtime"
  (cd bindings/csharp/src && cp --parents ./*.cs Generated/*.cs Interop/*.cs "$unity/Runtime")
  cp -R "$native/licences" "$unity/Licences"
  # Unity takes a file for a plugin only if its name ends in .so.
  cp "$native/libmyriad_native.so" "$unity/Plugins"
  cp "$native/libcivetweb.so.1" "$unity/Plugins/libmyriad_civetweb.so"
  patchelf --replace-needed libcivetweb.so.1 libmyriad_civetweb.so "$unity/Plugins/libmyriad_native.so"
  find "$unity" -mindepth 1 ! -name '*.meta' -printf '%P\n' | while read -r path; do
    write_meta "$path" >"$unity/$path.meta"
  done
}

build "$(dirname "$native")" myriad_native
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
dotnet_in "$scratch" pack bindings/csharp/src --output "$folder" \
  -p:Version="$version" -p:NativeFolder="$native" -p:NativeRuntime="$runtime"
echo "Wrote $folder/Myriad.$version.nupkg" >&2
if [ "$runtime" = linux-x64 ]; then
  pack_for_unity
  echo "Wrote $unity" >&2
fi
