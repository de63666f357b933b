# shellcheck shell=bash disable=SC2154
need cc gcc
library
serve --in-memory
read -ra flags < <(pkg-config --cflags --libs mqlet)
cc -Wall -Wextra -Werror -o "$work/sample" bindings/c/examples/sample.c "${flags[@]}"
[[ $("$work/sample") == "got order 17" ]]
