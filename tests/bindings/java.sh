# shellcheck shell=bash
need javac openjdk-17-jdk-headless
need mvn maven

export MAVEN_OPTS="-Xmx512m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"
mvn --batch-mode --quiet --file bindings/java/pom.xml --activate-profiles debug \
    checkstyle:check package
# Surefire's own summaries count no test of a parameterized class.
echo "$(cat bindings/java/target/surefire-reports/TEST-*.xml | grep -c '<testcase ') passed"

# The jar alone is enough for a program.
serve --in-memory
got=$(java -cp bindings/java/target/mqlet.jar bindings/java/samples/PutAndGet.java DEV.QUEUE.1)
[[ $got == "got order 17" ]]
