# shellcheck shell=sh
# Finds or installs the .NET SDK. It is sourced in the root of the checkout, after tools/common.sh.

export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_GENERATE_ASPNET_CERTIFICATE=0
export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_LTTNG=0
cache=${XDG_CACHE_HOME:-$HOME/.cache}/myriad

# Takes a folder's name, a file that it must have, and what micromamba is to put in it.
from_conda_forge() {
  prefix=$cache/$1
  [ ! -e "$prefix/$2" ] || return 0
  shift 2
  command -v micromamba >/dev/null || {
    echo "Please install the .NET 10 SDK, or else micromamba, and try again" >&2
    exit 2
  }
  echo "Installing in $prefix: $*" >&2
  quietly micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@"
}

# With micromamba, nothing comes from nuget.org. The SDK 3.1 is the last that has .NET Standard 2.1's
# reference assemblies, and only those are used.
nuget_sources="<clear/>"
if command -v micromamba >/dev/null; then
  from_conda_forge netstandard-2.1 lib/dotnet/packs/NETStandard.Library.Ref --no-deps dotnet-sdk=3.1
  export NETSTANDARD_PACKS="$prefix/lib/dotnet/packs"
else
  nuget_sources=
fi
if ! dotnet --version 2>/dev/null | grep -q '^10\.'; then
  from_conda_forge dotnet-10 lib/dotnet/dotnet dotnet-sdk=10
  export DOTNET_ROOT="$prefix/lib/dotnet" PATH="$prefix/lib/dotnet:$PATH"
fi

# Takes the folder to build in, then `build` or `pack` and its arguments. That folder's `feed` is a
# source of packages. No server is left running.
dotnet_in() {
  out=$1
  shift
  mkdir -p "$out/feed"
  echo "<configuration><packageSources>$nuget_sources<add key='local' value='feed'/></packageSources></configuration>" >"$out/nuget.config"
  quietly dotnet "$@" --configuration Release --artifacts-path "$out" --disable-build-servers -maxcpucount:1 \
    -p:RestoreConfigFile="$out/nuget.config" -p:RestorePackagesPath="$out/packages" -p:NuGetAudit=false
}
