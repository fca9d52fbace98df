#!/usr/bin/env bash
# Runs Schemathesis on openapi.yaml against the demo, and fails on a 5xx or on a reply that does not
# match the description. Under .ci/with-postgres, the demo is first moved to PostgreSQL.
#
#   tests/schemathesis/run.sh [Schemathesis's options]
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD

if [[ -z ${CATCHMENT_BINARY:-} ]]; then
    cargo build --locked
    export CATCHMENT_BINARY=$root/target/debug/catchment
fi
if [[ -z ${SCHEMATHESIS:-} ]]; then
    python3 -m venv target/schemathesis
    target/schemathesis/bin/pip install --quiet --disable-pip-version-check schemathesis==4.32.5
    export SCHEMATHESIS=$root/target/schemathesis/bin/schemathesis
fi

folder=$(mktemp -d)
cd "$folder"
password='a password for Schemathesis'
trap 'kill -9 "$server"; rm -rf "$folder"' EXIT
unset CATCHMENT_CONFIG CATCHMENT_DATABASE

start() {
    : >out
    CATCHMENT_ADMIN_PASSWORD=$password "$CATCHMENT_BINARY" "$@" --listen 127.0.0.1:0 >out &
    server=$!
    until url=$(grep '^Catchment is at' out | grep -o 'http://.*'); do
        kill -0 "$server"
        sleep 0.2
    done
}

start demo --data demo
if [[ -n ${CATCHMENT_TEST_POSTGRES:-} ]]; then
    kill "$server"
    wait "$server"
    "$CATCHMENT_BINARY" backup demo.db --data demo
    "$CATCHMENT_BINARY" restore demo.db --data moved --database "$CATCHMENT_TEST_POSTGRES"
    start serve --data moved --database "$CATCHMENT_TEST_POSTGRES"
fi
export no_proxy=127.0.0.1
token=$(curl -sf "$url/api/v1/login" -d "{\"username\": \"admin\", \"password\": \"$password\"}" |
    python3 -c 'import json, sys; print(json.load(sys.stdin)["token"])')

# These would have the server connect to addresses that were made up. They are cut from the
# description, since Schemathesis would narrow a filter for them by any other that is given.
"$(dirname "$SCHEMATHESIS")/python" - "$root/openapi.yaml" >openapi.json <<'PYTHON'
import json, re, sys, yaml
document = yaml.safe_load(open(sys.argv[1], encoding="utf-8"))
for path, methods in document["paths"].items():
    if re.match("/api/v1/(sources|quality/(connections|webhooks|runs))", path):
        methods.pop("put", None)
        methods.pop("post", None)
json.dump(document, sys.stdout)
PYTHON

check() {
    "$SCHEMATHESIS" run openapi.json --url "$url" -H "Authorization: Bearer $token" \
        --checks not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance \
        --phases examples,coverage,fuzzing --max-examples 20 --seed 1 --suppress-health-check all \
        "$@"
}

# Accounts come last, since a change to them may end the session.
status=0
check --exclude-tag accounts "$@" || status=1
check --include-tag accounts "$@" || status=1
exit "$status"
