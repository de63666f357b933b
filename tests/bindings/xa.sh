# shellcheck shell=bash disable=SC2154
# A two-phase commit across two queues and a table of PostgreSQL. The coordinator is killed after
# each of its steps: first alone, then together with the queue manager.
need pg_config libpq-dev
postgres=$(pg_config --bindir)
need "$postgres/initdb" postgresql
library
serve --data "$work/queues"
read -ra flags < <(pkg-config --cflags --libs mqlet libpq)
cc -Wall -Wextra -Werror -o "$work/coordinator" tests/bindings/xa/coordinator.c "${flags[@]}"

# A database of our own, on a socket in a folder of its own. It refuses to run as root.
PGHOST=$(mktemp -d)
export PGHOST PGPORT=5432 PGUSER=test PGDATABASE=postgres
at_exit "rm -rf '$PGHOST'"
owner=(env --chdir="$PGHOST")
if ((EUID == 0)); then
    chown nobody "$PGHOST"
    owner+=(runuser -u nobody --)
fi
"${owner[@]}" "$postgres/initdb" --no-sync --auth=trust --username=test data >"$work/postgres.log"
at_exit "${owner[*]@Q} '$postgres/pg_ctl' --silent -D data --mode=immediate stop"
"${owner[@]}" "$postgres/pg_ctl" --silent -D data --log=log start \
    -o "-c listen_addresses= -c unix_socket_directories=$PGHOST -c max_prepared_transactions=4"
query() { "$postgres/psql" --no-psqlrc --quiet --tuples-only --no-align --command="$1"; }
query 'CREATE TABLE orders (name text)'

# Takes all that a queue has, after waiting this long for the first.
drain() {
    { target/debug/mqlet get "$1" --wait "$2" && target/debug/mqlet get "$1" --all; } 2>/dev/null ||
        (($? == 3))
}

decided_at=8 passed=0
for victims in coordinator both; do
    for step in {1..10}; do
        order="$victims $step"
        target/debug/mqlet put DEV.QUEUE.1 "$order"
        status=0
        last=$("$work/coordinator" "$work/decision" "$step") || status=$?
        ((status == 128 + 9))
        if [[ $victims == both ]]; then
            kill -9 "$server"
            wait "$server" 2>/dev/null || true
            serve --data "$work/queues"
        fi
        "$work/coordinator" "$work/decision"

        if ((step >= decided_at)); then
            wanted="|$order|$order" patience=(0 60)
        else
            wanted="$order||" patience=(60 0)
        fi
        found="$(drain DEV.QUEUE.1 "${patience[0]}")|$(drain DEV.QUEUE.2 "${patience[1]}")"
        found+="|$(query 'DELETE FROM orders RETURNING name')"
        for queue in DEV.QUEUE.{1,2}; do
            # The depth also counts messages that a forgotten branch would hold.
            target/debug/mqlet inquire "$queue" CURDEPTH | grep -qw 0
        done
        if [[ $found != "$wanted" ]]; then
            echo "killed $victims after '$last': in|out|table is '$found', not '$wanted'" >&2
            exit 1
        fi
        passed=$((passed + 1))
    done
done
echo "$passed passed, 0 failed"
