#!/usr/bin/env bash
# Loads generated warehouses and times the service beside PostgreSQL; then tags, and the reporting of
# runs. It needs Linux, Python, wrk, and PostgreSQL as Debian installs it.
#
#   tests/benchmark/run.sh [--tables 1000 20000 200000] [--events 10000000] [--stores sqlite postgres]
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=target/benchmark-tools
binary=${CATCHMENT_BINARY:-target/release/catchment}
[[ -n ${CATCHMENT_BINARY:-} ]] || cargo build --release --locked
cargo build --release --locked -p catchment-generator --example generate
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check 'psycopg[binary]' pyyaml \
    oidc-provider-mock==0.3.4 'authlib<1.7'
.ci/with-postgres --durable "$tools/bin/python" -B tests/benchmark/benchmark.py \
    "$binary" target/release/examples/generate "$@"
printf '\n| Tags and bulk edits | |\n| --- | --- |\n'
"$tools/bin/python" -B tests/benchmark/tags.py "$binary"
echo
tests/benchmark/runs.sh "$binary"
