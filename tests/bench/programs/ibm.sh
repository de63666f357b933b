# shellcheck shell=bash
# IBM's Java client, in the newest release that the interop suite pins. `version` names that.
set -euo pipefail
java=$PWD/tests/interop/java
version=$(sed -n 's|.*<client.newest>\(.*\)<.*|\1|p' "$java/pom.xml")
if [[ $1 == version ]]; then
    echo "$version"
    exit
fi

built=$java/javax/target
if [[ ! $built/classes/mqlet/interop/Load.class -nt $java/src/mqlet/interop/Load.java ]]; then
    mvn --batch-mode --quiet --file "$java/pom.xml" --projects javax compile >&2
fi
jar=$built/clients/com.ibm.mq.allclient-$version.jar
# Its usual 32 KiB stall a stream of puts. Zero, which should leave the size to Linux, sets them too.
buffer=-Dcom.ibm.mq.cfg.TCP.ClntSndBuffSize=4194304
printf 'java -Xmx1g %s -cp %q mqlet.interop.Load\n' "$buffer" "$built/classes:$jar:$built/lib/*"
