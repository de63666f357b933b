# shellcheck shell=bash
# mqlet beside its peers: tests/run bench [brief] [--list | --write | ROW...]
#
# A client in another language joins as tests/bench/programs/NAME.sh. Bash runs that script from the
# root of the repository, with `debug` or `release` as its argument. It builds a program, and prints
# the command that starts it as its last line of output, with absolute paths. The program:
#
# 1. connects as MQSERVER says, without a user, and opens DEV.QUEUE.1 to put and to get;
# 2. reads lines of `WORKLOAD SIZE COUNT` from standard input, and for each does the workload COUNT
#    times, with non-persistent messages of SIZE bytes and no format, then prints and flushes `done`:
#      put      a put outside syncpoint, with a new message id, that waits for its answer
#      get      a get outside syncpoint, without waiting, of a message that must have SIZE bytes
#      commit   a put under syncpoint, and a commit
# 3. disconnects at the end of its input. On any failure it says why and exits with status 1.
#
# The suite fills and empties the queue, warms the program up, and takes the times.
need java openjdk-17-jdk-headless
need mvn maven
need cmake cmake
need c++ g++
need mosquitto mosquitto
need /usr/lib/rabbitmq/bin/rabbitmq-server rabbitmq-server

# A thousand connections, and both ends of each.
ulimit -n 4096

if [[ ${1:-} == brief ]]; then
    # With the tests, the features are those of `cargo test --workspace`, whose build is reused.
    cargo build --quiet --locked --workspace --bins --tests
    exec "${CARGO_TARGET_DIR:-target}/debug/mqlet-bench" --brief "${@:2}"
fi
cargo build --quiet --locked --release --package mqlet-cli --package mqlet-bench
exec "${CARGO_TARGET_DIR:-target}/release/mqlet-bench" "$@"
