# shellcheck shell=sh
# Shared by the commands in this folder, which set $bin to it first.

home=$(dirname "$bin")
lib=$home/recovery/target/lib
jar=$lib/vmpi.jar

# Commands that start at once take turns; one whose holder has died is taken over.
build_if_missing() {
  lock=$home/.build-lock
  [ -f "$jar" ] && [ ! -L "$lock" ] && return
  until ln -s "$$" "$lock" 2>/dev/null; do
    [ -w "$home" ] || fail "the jars are missing, and $home cannot be written. Run: mvn package"
    kill -0 "$(readlink "$lock")" 2>/dev/null || rm -f "$lock"
    sleep 1
  done
  built=0
  if [ ! -f "$jar" ]; then
    echo "vmpi: building the jars, once..." >&2
    log=$(cd "$home" && mvn -B -q -Dquick -Dmaven.test.skip -pl recovery -am package 2>&1 </dev/null) || built=$?
  fi
  rm -f "$lock"
  [ "$built" = 0 ] || fail "the build has failed. It needs a JDK (17 or later) and Maven.
$log"
}

fail() {
  printf 'vmpi: %s\n' "$1" >&2
  exit 1
}

# Prints the command for a JDK tool: the one on the path, or else JAVA_HOME's.
jdk_tool() {
  command -v "$1" || echo "${JAVA_HOME:?vmpi needs a JDK, on PATH or in JAVA_HOME}/bin/$1"
}

# Becomes a JVM, tuned to start fast, that runs the given options, class and arguments.
run_tool() {
  build_if_missing
  exec "$(jdk_tool java)" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+PerfDisableSharedMem -Xss512k -Xms16m \
    -Dsun.misc.unsafe.memory.access=allow -Djava.io.tmpdir="${TMPDIR:-/tmp}" -cp "$jar" "$@"
}
