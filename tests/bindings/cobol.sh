# shellcheck shell=bash disable=SC2154
# The COBOL samples under valgrind, and every copybook against the C headers.
need cobc gnucobol
library
serve --in-memory
read -ra flags < <(pkg-config --cflags --libs mqlet-cobol)
compile() {
    cobc -x -fstatic-call -Wall -Wno-terminator -Werror "${flags[@]}" -o "$work/$1" "${@:2}"
}

compile sample bindings/cobol/examples/sample.cbl
memcheck "$work/sample" >"$work/output"
diff - "$work/output" <<<"got order 17"

# Older programs declare their numbers BINARY.
sed 's/COMP-5/BINARY/' bindings/cobol/examples/sample.cbl >"$work/binary.cbl"
compile binary -fbinary-byteorder=native "$work/binary.cbl"
"$work/binary" | diff - "$work/output"

target/debug/mqlet put DEV.QUEUE.1 one two
target/debug/mqlet put DEV.QUEUE.3 three
compile many bindings/cobol/examples/many.cbl
memcheck "$work/many" >"$work/output"
printf 'queue %s\n' '1: one' '3: three' '1: two' | diff - "$work/output"

# GnuCOBOL 3 warns of every argument that comes by value.
target/debug/mqlet put DEV.QUEUE.1 one two three
compile consume -Wno-unfinished bindings/cobol/examples/consume.cbl
memcheck "$work/consume" >"$work/output"
printf 'got %s\n' one two three | diff - "$work/output"

# Each structure's initial bytes, from both languages. COBOL has blanks where C has NULs.
mapfile -t names < <(basename -s L.cpy "$prefix"/include/cobol/CMQ*L.cpy | cut -c2-)
{
    printf 'IDENTIFICATION DIVISION. PROGRAM-ID. BYTES. DATA DIVISION. WORKING-STORAGE SECTION.\n'
    for name in '' CF X "${names[@]#MQ}"; do echo "01 V-MQ$name-V. COPY CMQ${name}V."; done
    echo 'LINKAGE SECTION.'
    for name in "${names[@]}"; do echo "01 L-$name. COPY C${name}L."; done
    echo 'PROCEDURE DIVISION.'
    for name in "${names[@]}"; do echo "DISPLAY V-$name-V WITH NO ADVANCING."; done
} >"$work/bytes.cbl"
{
    printf '#include <%s.h>\n' cmqcfc cmqxc stdio
    echo 'int main(void) {'
    for name in "${names[@]}"; do
        echo "{ static $name it = {${name}_DEFAULT}; fwrite(&it, sizeof it, 1, stdout); }"
    done
    echo '}'
} >"$work/bytes.c"
compile cobol-bytes -free "$work/bytes.cbl"
cc -I"$prefix/include" -o "$work/c-bytes" "$work/bytes.c"
cmp <("$work/cobol-bytes" | tr ' ' '\0') <("$work/c-bytes" | tr ' ' '\0')
echo "4 programs ran, and ${#names[@]} structures agree with C's"
