# shellcheck shell=bash
# The Java classes, from their jar.
set -euo pipefail
java=$PWD/bindings/java
profile=()
[[ $1 == debug ]] && profile=(--activate-profiles debug)
mvn --batch-mode --quiet --file "$java/pom.xml" "${profile[@]}" -DskipTests package >&2
printf 'java -Xmx1g -cp %q mqlet.test.Load\n' "$java/target/mqlet.jar:$java/target/test-classes"
