#!/usr/bin/env bash
# Times the reporting of runs of known jobs, one to a request, beside a request that does nothing.
# It needs wrk, curl and Python.
#
#   tests/benchmark/runs.sh target/release/catchment [SECONDS]
set -euo pipefail

seconds=${2:-5}
script=$(dirname "$0")/runs.lua
folder=$(mktemp -d)
export CATCHMENT_ADMIN_PASSWORD=$RANDOM-$RANDOM-benchmark
CATCHMENT_LOG=warn "$1" serve --data "$folder/data" --listen 127.0.0.1:0 >"$folder/out" &
server=$!
trap 'kill $server; wait $server || true; rm -rf "$folder"' EXIT
until url=$(grep -so 'http://.*' "$folder/out"); do kill -0 $server && sleep 0.1; done

post() { curl -sSf "$url/api/v1/$1" -d "$2" "${@:3}" | sed 's/.*"token":"\([^"]*\)".*/\1/'; }
session=$(post login "{\"username\": \"admin\", \"password\": \"$CATCHMENT_ADMIN_PASSWORD\"}")
token=$(post tokens '{"name": "hook", "role": "hook"}' -H "Authorization: Bearer $session")

bytes() {
    python3 -c 'import sqlite3, sys
query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
print(sqlite3.connect(sys.argv[1]).execute(query).fetchone()[0])' "$folder/data/catchment.db"
}

load() { wrk -t1 -c"$2" -d"$3"s -H "Authorization: Bearer $token" -s "$script" "$url" -- "$1"; }

measure() {
    local before requests failed
    before=$(bytes)
    read -r _ requests _ failed < <(load "$1" "$2" "$seconds" | tail -n 1)
    echo "POST /api/v1/$1, $2 at a time: $((requests / seconds)) a second, $failed failed," \
        "$((($(bytes) - before) / requests)) bytes a run"
}

echo "GET /healthz, 64 at a time: $(wrk -t1 -c64 -d"$seconds"s "$url/healthz" |
    awk '/Requests\/sec/ { print int($2) }') a second"
# This makes the jobs known.
known() { curl -sSf -H "Authorization: Bearer $session" "$url/api/v1/jobs?limit=999" | grep -c '"next":"'; }
until known >/dev/null; do load lineage 64 "$((seconds * 2))" >/dev/null; done
for hook in runs lineage; do
    measure $hook 1
    measure $hook 64
done
