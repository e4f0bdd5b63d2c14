#!/usr/bin/env bash
# Audits a dataset on a running Ray cluster:  jobs/submit.sh SOURCE LAKE [OPTION...]
#
# RAY_API_SERVER_ADDRESS names the dashboard; the default is the tunnel of `ray dashboard cluster.yaml`.
# A rayqc.toml and a rules folder in the working folder go with the job.
set -euo pipefail
[ $# -ge 2 ] || { echo "usage: $0 SOURCE LAKE [OPTION...]" >&2; exit 2; }

shipped=$(mktemp -d)
trap 'rm -rf "$shipped"' EXIT
for path in rayqc.toml rules; do
    [ ! -e "$path" ] || cp -RL "$path" "$shipped"
done

ray job submit --address "${RAY_API_SERVER_ADDRESS:-http://127.0.0.1:8265}" --working-dir "$shipped" -- \
    rayqc check "$1" --lake "$2" --address auto --fail-on never "${@:3}"
