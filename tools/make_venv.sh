#!/bin/sh
# Makes or updates the venv that the Makefile uses, and says what to install if it cannot.
# usage: make_venv.sh VENV [BLENDER [PYTHON]]
set -eu
venv=$1 blender=${2:-} python=${3:-}
stamp=$venv/c4c-installed

fail() {
    printf '%s\n' "$@" >&2
    exit 1
}

version_of() {
    "$1" -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null
}

# Each candidate is run, because a pyenv shim exists even for a version that is not selected.
find_python() {
    for wanted in $pythons; do
        for candidate in "python$wanted" python3 python \
            "${PYENV_ROOT:-$HOME/.pyenv}/versions/$wanted".*/bin/python; do
            if [ "$(version_of "$candidate")" = "$wanted" ]; then
                echo "$candidate"
                return
            fi
        done
    done
}

require_supported() {
    found=$(version_of "$1") || found=
    for wanted in $pythons; do
        [ "$found" != "$wanted" ] || return 0
    done
    fail "$1 is ${found:+Python }${found:-not a working Python}, and bpy needs Python $either." "$2"
}

create() {
    [ -n "$python" ] || python=$(find_python)
    first=${pythons%% *}
    [ -n "$python" ] || fail "bpy needs Python $either, and none was found. Install it with one of:" \
        "  sudo apt-get install python$first python$first-venv" \
        "  brew install python@$first" \
        "  pyenv install $first" \
        "or name one: make PYTHON=/path/to/python$first"
    require_supported "$python" "Name another with PYTHON=, or leave that option out."
    "$python" -c 'import ensurepip' 2>/dev/null ||
        fail "$python cannot make a venv. Install: sudo apt-get install python$found-venv"
    "$python" -m venv "$venv"
}

install() {
    require_supported "$venv/bin/python" "Delete $venv, or name another with VENV=."
    echo "Installing Blender's Python module (1 GB) and the test tools in $venv" >&2
    : >"$stamp"
    "$venv/bin/python" -m pip install --quiet --editable ".[dev]" "bpy${blender:+==$blender.*}" ||
        fail "pip failed. bpy is published for Linux on x86-64, macOS and Windows."
    echo "$recipe" >"$stamp"
}

is_ready() {
    if [ -e "$stamp" ]; then
        [ "$(cat "$stamp")" = "$recipe" ]
    else
        "$venv/bin/python" -c 'import importlib.util as u, sys
sys.exit(not all(map(u.find_spec, ["bpy", "hjson", "pytest", "xdist"])))'
    fi
}

case $blender in
    "") pythons="3.11 3.13" either="3.11 or 3.13" ;;
    4.*) pythons=3.11 either=3.11 ;;
    *) pythons=3.13 either=3.13 ;;
esac
recipe="$blender $(cksum <pyproject.toml)"

[ -d c4c_blender/engine ] || fail "This checkout has plain files in place of its links." \
    "Clone it again with: git clone -c core.symlinks=true"
[ -x "$venv/bin/python" ] || create
is_ready || install
problem=$("$venv/bin/python" -c 'import bpy, os; os._exit(0)' 2>&1) ||
    fail "Blender does not load: $(echo "$problem" | tail -n 1)" \
        "On Debian or Ubuntu, install: sudo apt-get install $(xargs <tools/debian-packages.txt)"
