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
}

# example NAME SCENARIO QUIRK
example() {
    report "$1" 1 "corpus/data/scenarios/$2.trace.jsonl.gz" --live "oracle serve --no-calls --quirk $3"
}

report physics 0 --exact
example fsf-wedge wedge-04 acdream-no-fsf
example sliding-normal-wedge kerb-01 acdream-bsp-sliding-normal
example part-id-staircase stairs-continuous-01 acdream-part-id-256
