# shellcheck shell=bash disable=SC2154
# The C sample and the library's own tests, under valgrind.
need cc gcc
need openssl openssl
library
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -subj /CN=QM1 \
    -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
    -out "$work/qm1.crt" -keyout "$work/qm1.key" 2>"$work/openssl.log"
export KEY_REPOSITORY=$work/trust
openssl pkcs12 -export -nokeys -iter 1 -in "$work/qm1.crt" -passout pass:sesame -out "$KEY_REPOSITORY.p12"
MQ_ADMIN_PASSWORD=sesame serve --in-memory --mqsc tests/bindings/c/objects.mqsc \
    --key-store "$work/qm1.crt" --key-file "$work/qm1.key" --allow-plain
read -ra flags < <(pkg-config --cflags --libs mqlet)
strict=(-g -Wall -Wextra -Werror)

cc "${strict[@]}" -std=c99 -pedantic -o "$work/sample" bindings/c/examples/sample.c "${flags[@]}"
memcheck "$work/sample" >"$work/output"
diff - "$work/output" <<<"got order 17"

# Linked statically, and by another of the library's names.
cc -o "$work/static" bindings/c/examples/sample.c -I"$prefix/inc" "$prefix/lib64/libmqcx.a" -lm
LD_LIBRARY_PATH='' "$work/static" | diff - "$work/output"

cc "${strict[@]}" -o "$work/tests" tests/bindings/c/*.c "${flags[@]}" -pthread
"$work/tests"
# Valgrind takes some results of the cryptography, which is in assembly, for uninitialised.
memcheck "$work/tests" tls
