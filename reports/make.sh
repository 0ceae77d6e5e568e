#!/bin/sh
# Usage: reports/make.sh ORACLE DIR
# Writes the reports to DIR with that binary. Both paths are from the repository's root.
set -eu
cd "$(dirname "$0")/.."
# On the PATH, so that the commands in the reports are the same on every machine.
PATH=$(cd "$(dirname "$1")" && pwd):$PATH
to=$2

# report NAME STATUS ARGUMENT...
report() {
    name=$1 expected=$2 status=0
    shift 2
    # A link without a line does not go stale with every edit.
    oracle diff "$@" --report "$to/$name" --source-url '../../physics/src/{file}' >/dev/null || status=$?
    if [ "$status" -ne "$expected" ]; then
        echo "error: the diff for $name ended with status $status, not $expected" >&2
        exit 2
    fi
    # The page holds the same data.
    rm "$to/$name/report.json"
    if grep -rqF "$PWD/" "$to/$name" || grep -rq ' -C ' "$to/$name/report.md"; then
        echo "error: the report $name holds a path of this checkout; give its inputs by their bundled names" >&2
        exit 2
    fi
}

# example NAME QUIRK,... SCENARIO...
example() {
    name=$1 quirks=$2
    shift 2
    report "$name" 1 "$@" --live "oracle serve --no-calls --quirk $quirks"
}

report physics 0 --exact
example fsf-wedge acdream-no-fsf wedge-04
example sliding-normal-wedge acdream-bsp-sliding-normal kerb-01
example part-id-staircase acdream-part-id-256 stairs-continuous-01
example many-bugs \
    ace-sliding-normal-length,ace-object-order,ace-max-quantum,ace-sled-friction,ace-spin-axes,ace-solid-missiles,ace-walkable-corner \
    crease-03 stairs-continuous-03 hitch-03 slope-08 spin-02 missile-02 ledge-04 walk-01
# shellcheck disable=SC2046 # A bundled scenario's name is one word.
example keys holtburger-backstep $(basename -s .scenario.json corpus/data/keys/*.scenario.json | LC_ALL=C sort)
