#!/usr/bin/env bash
# Tests Catchment against the real systems, which it installs in $LIVE_TOOLS and starts.
#
#   tests/live/run.sh [SUITE] [pytest's options]
#
# It needs Debian and root, and micromamba for Trino. The tests run in a network namespace that has
# only loopback, so their ports are free, and a Hive Metastore's is open to nobody else.
set -euo pipefail

suite=${1:-quick}
shift || true
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
export LIVE_TOOLS=${LIVE_TOOLS:-$root/target/live-tools}
mkdir -p "$LIVE_TOOLS"

debian() {
    if ! dpkg -s "$@" >/dev/null 2>&1; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
    fi
}

# Installs packages in the Python environment of this name, unless that has been done.
python_environment() {
    local folder=$LIVE_TOOLS/$1
    shift
    if ! grep -qsxF -- "$*" "$folder/installed"; then
        [[ -d $folder ]] || python3 -m venv "$folder"
        "$folder/bin/pip" install --quiet --no-compile --disable-pip-version-check "$@"
        echo "$*" >>"$folder/installed"
    fi
}

needs_postgres() {
    compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || debian postgresql
}

needs_mariadb() {
    debian mariadb-server-core mariadb-client-core
}

needs_metastore() {
    command -v java >/dev/null || debian default-jre-headless
    python_environment tests pyspark==3.5.10 pymetastore==0.4.2
}

needs_trino() {
    [[ -x $LIVE_TOOLS/trino/bin/trino-server ]] ||
        micromamba create -y -q -p "$LIVE_TOOLS/trino" -c conda-forge trino-server=434
}

case $suite in
quick)
    tests=(test_databases.py test_openlineage_python.py)
    needs_postgres
    needs_mariadb
    python_environment tests openlineage-python==1.56.0
    ;;
atlas)
    tests=(test_atlas.py)
    python_environment tests apache-atlas==0.0.16
    ;;
metastore)
    tests=(test_metastore.py)
    needs_metastore
    ;;
trino)
    tests=(test_trino.py)
    needs_metastore
    needs_trino
    ;;
policies)
    tests=(test_ranger_client.py test_oidc.py)
    python_environment tests apache-ranger==0.0.12 oidc-provider-mock==0.3.4 'authlib<1.7'
    ;;
trino-rules)
    tests=(test_trino_rules.py)
    needs_trino
    ;;
quality | quality-speed)
    tests=(test_quality.py)
    [[ $suite == quality ]] || tests=(quality_speed.py)
    needs_postgres
    needs_mariadb
    needs_metastore
    needs_trino
    python_environment tests pyhive==0.7.0 thrift thrift_sasl pure-sasl
    ;;
memory)
    tests=(test_memory.py)
    ;;
pipelines)
    tests=(test_pipelines.py)
    needs_postgres
    python_environment airflow apache-airflow==3.4.1 apache-airflow-providers-openlineage==2.20.3 \
        apache-airflow-providers-postgres
    python_environment dbt openlineage-dbt==1.54.0 dbt-postgres 'dbt-core<1.12'
    ;;
*)
    echo "There is no suite $suite. Those in $0 are:" >&2
    sed -n 's/^\([a-z_| -]*\))$/  \1/p' "$0" >&2
    exit 2
    ;;
esac

debian iproute2
python_environment tests pytest requests

if [[ -z ${CATCHMENT_BINARY:-} ]]; then
    cargo build --manifest-path "$root/Cargo.toml" --locked
    CATCHMENT_BINARY=$root/target/debug/catchment
fi
CATCHMENT_BINARY=$(realpath "$CATCHMENT_BINARY")
export CATCHMENT_BINARY PYTHONPYCACHEPREFIX=$LIVE_TOOLS/pycache

cd "$here"
exec unshare --net sh -c 'ip link set lo up && exec "$@"' sh \
    "$LIVE_TOOLS/tests/bin/pytest" -q -p no:cacheprovider "${tests[@]}" "$@"
