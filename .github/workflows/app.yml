name: App

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  app:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu on offer, because the app needs a C library as new as the one it is built with.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the libraries that Qt needs
        if: runner.os == 'Linux'
        working-directory: installer
        run: sudo python3 -B -c 'import bootstrap, sys; sys.exit(not bootstrap.provide_system_libraries())'
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: choco upgrade innosetup --yes --no-progress

      - name: Build
        run: python installer/bootstrap.py build --pack

      - name: Unpack and smoke-test
        if: runner.os == 'Linux'
        run: |
          tar -xf dist/*.tar.gz -C "$RUNNER_TEMP"
          python installer/check_app.py "$RUNNER_TEMP/kpdesk/kpdesk"
      - name: Install and smoke-test
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $setup = (Get-Item dist/*-setup.exe).FullName
          $options = '/VERYSILENT', '/SUPPRESSMSGBOXES', "/DIR=$env:RUNNER_TEMP\kpdesk"
          if ((Start-Process $setup $options -Wait -PassThru).ExitCode -ne 0) { throw 'Setup failed.' }
          python installer/check_app.py "$env:RUNNER_TEMP\kpdesk\kpdesk.exe"
      - name: Mount and smoke-test
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/*.dmg -nobrowse -mountpoint "$RUNNER_TEMP/disk"
          python installer/check_app.py "$RUNNER_TEMP/disk/kpdesk.app/Contents/MacOS/kpdesk"

      - uses: actions/upload-artifact@v4
        with:
          name: kpdesk-${{ runner.os }}
          path: |
            dist/*.tar.gz
            dist/*-setup.exe
            dist/*.dmg
          compression-level: 0
          if-no-files-found: error

  packages:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.14"]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the libraries that Qt needs
        working-directory: installer
        run: sudo python3 -B -c 'import bootstrap, sys; sys.exit(not bootstrap.provide_system_libraries())'
      - run: python installer/check_packages.py
