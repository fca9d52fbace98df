#!/usr/bin/env bash
# Loads generated warehouses and times the service beside PostgreSQL. It needs Linux, Python, and
# PostgreSQL as Debian installs it.
#
#   tests/benchmark/run.sh [--tables 1000 20000 200000] [--stores sqlite postgres]
set -euo pipefail
cd "$(dirname "$0")/../.."

tools=target/benchmark-tools
cargo build --release --locked
cargo build --release --locked -p catchment-generator --example generate
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check 'psycopg[binary]' pyyaml
exec .ci/with-postgres --durable "$tools/bin/python" -B tests/benchmark/benchmark.py \
    target/release/catchment target/release/examples/generate "$@"
