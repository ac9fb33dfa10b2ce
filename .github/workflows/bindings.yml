# Builds, installs and tests the C#, TypeScript and Lua packages, and fails if a raw layer is stale.
name: Bindings

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bindings:
    runs-on: ubuntu-24.04
    # ./dev installs Debian's packages, and takes the .NET SDK from conda-forge.
    container: debian:12
    timeout-minutes: 40
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: ./dev bindings
      - run: ./dev bindings lint
