#!/usr/bin/env bash
# Tests hooks and live catalogs against the real systems, which it installs and starts.
#
#   tests/live/run.sh [quick | trino | pipelines] [pytest's options]
#
# It needs Debian and root, and micromamba for Trino. The tests run in a network namespace that has
# only loopback, because the Hive Metastore listens on every interface.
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

python_environment() {
    local folder=$LIVE_TOOLS/$1
    shift
    if [[ $(cat "$folder/installed" 2>/dev/null) != "$*" ]]; then
        python3 -m venv "$folder"
        "$folder/bin/pip" install --quiet --no-compile --disable-pip-version-check "$@"
        echo "$*" >"$folder/installed"
    fi
}

case $suite in
quick) tests=(test_databases.py test_metastore.py test_openlineage_python.py) ;;
trino)
    tests=(test_trino.py)
    [[ -x $LIVE_TOOLS/trino/bin/trino-server ]] ||
        micromamba create -y -q -p "$LIVE_TOOLS/trino" -c conda-forge trino-server=434
    ;;
pipelines)
    tests=(test_pipelines.py)
    python_environment airflow apache-airflow==3.4.1 apache-airflow-providers-openlineage==2.20.3 \
        apache-airflow-providers-postgres
    python_environment dbt openlineage-dbt==1.54.0 dbt-postgres 'dbt-core<1.12'
    ;;
*)
    echo "usage: $0 [quick | trino | pipelines] [pytest's options]" >&2
    exit 2
    ;;
esac

debian iproute2 mariadb-server
command -v java >/dev/null || debian default-jre-headless
compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null || debian postgresql
python_environment tests pytest requests pyspark==3.5.10 pymetastore==0.4.2 openlineage-python==1.56.0

if [[ -z ${CATCHMENT_BINARY:-} ]]; then
    cargo build --manifest-path "$root/Cargo.toml" --locked
    export CATCHMENT_BINARY=$root/target/debug/catchment
fi

cd "$here"
export PYTHONDONTWRITEBYTECODE=1
exec unshare --net sh -c 'ip link set lo up && exec "$@"' sh \
    "$LIVE_TOOLS/tests/bin/pytest" -q -p no:cacheprovider "${tests[@]}" "$@"
