# shellcheck shell=bash disable=SC2154
# The C++ classes: installed, found by CMake, tested under valgrind, and linted.
need c++ g++
need cmake cmake
need ninja ninja-build
need clang-format clang-format
need clang-tidy clang-tidy
library
serve --in-memory --mqsc bindings/cpp/tests/objects.mqsc

# build SOURCE FOLDER [TARGET]
build() {
    local strict='-Wall -Wextra -Wpedantic -Wconversion -Werror -D_GLIBCXX_ASSERTIONS'
    cmake -G Ninja -S "$1" -B "$work/$2" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$strict" \
        -DCMAKE_INSTALL_PREFIX="$work/first" -DCMAKE_PREFIX_PATH="$work/moved;$prefix" >"$work/log" &&
        cmake --build "$work/$2" --target "${3:-all}" >"$work/log" && return
    cat "$work/log" >&2
    return 1
}

# example LANGUAGE: the page's code in that language.
example() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{//!p}" docs/cpp.md
}

# tidy NAME CHECKS FILE...: the files as one, since their headers take most of the time.
# The analyzer looks into included sources only under this name. Its full depth takes 40 s.
tidy() {
    local unit=$work/UnifiedSource-$1.cpp checks=$2
    printf '#include "%s" // NOLINT(bugprone-suspicious-include)\n' "${@:3}" >"$unit"
    clang-tidy --quiet --config-file=bindings/cpp/.clang-tidy --checks="$checks" "$unit" -- \
        -std=c++17 -I. -Ibindings/cpp/include -isystem "$prefix/include" \
        -Xclang -analyzer-config -Xclang max-nodes=10000 2>"$work/$1.log"
}

lint() {
    clang-format --dry-run --Werror bindings/cpp/{include,src,samples,tests}/*pp
    example cpp | clang-format --dry-run --Werror --assume-filename=bindings/cpp/main.cpp
    tidy library '' bindings/cpp/{src,samples}/*.cpp
    # The analyzer would spend minutes on the branches in GoogleTest's macros.
    tidy tests '-clang-analyzer-*' bindings/cpp/tests/*.cpp
}
lint &
linter=$!
at_exit "wait $linter"

# A package must work wherever it is moved to.
build bindings/cpp library install
mv "$work/first" "$work/moved"

mkdir "$work/page"
example cmake >"$work/page/CMakeLists.txt"
example cpp >"$work/page/main.cpp"
build "$work/page" page/build
LD_LIBRARY_PATH='' "$work/page/build/orders" | diff - <(echo "order 17")

build bindings/cpp/tests tests
"$work/tests/put_and_get" | diff - <(echo "got order 17")
printf '%s\n' 'put 9000 2' 'commit 9000 1' 'get 9000 3' | "$work/tests/bench" |
    diff - <(printf 'done\n%.0s' 1 2 3)
memcheck "$work/tests/tests" --gtest_brief=1
wait "$linter"
