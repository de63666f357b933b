# shellcheck shell=bash disable=SC2154
# The stripped release library, with TLS, is under 3 MiB. It takes a release build.
bindings/c/install "$work"
size=$(stat --format=%s "$work/lib/libmqm_r.so")
echo "libmqm_r.so has $size bytes"
((size < 3 * 1024 * 1024))
