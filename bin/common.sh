# shellcheck shell=sh
# Shared by the commands in this folder, which set $bin to it first.

# shellcheck disable=SC2154
home=${bin%/*}
# An unpacked archive has its jars in lib/, and a checkout where Maven leaves them.
lib=$home/lib
[ -f "$lib/vmpi.jar" ] || lib=$home/recovery/target/lib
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
    log=$(cd "$home" && mvn -B -q -Dquick -Dmaven.test.skip -pl recovery/distribution -am package 2>&1 </dev/null) || built=$?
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

# Keeps what is meant for the ranks from vmpi's own JVM, and lets that name any file. See UserEnvironment.java.
set_aside() {
  [ -z "${is_aside:-}" ] || return 0
  is_aside=true
  aside JAVA_TOOL_OPTIONS
  aside JDK_JAVA_OPTIONS
  aside _JAVA_OPTIONS
  case $(locale charmap 2>/dev/null) in
    ANSI_X3.4-1968 | US-ASCII) aside LC_ALL && export LC_ALL=C.UTF-8 ;;
  esac
}

aside() {
  eval "export VMPI_ASIDE_$1=\"\${$1+=\$$1}\""
  unset "$1"
}

# Becomes a JVM, tuned to start fast, that runs the given options, class and arguments.
# Moving the archived classes to a random address would take a fifteenth of its start.
run_tool() {
  build_if_missing
  set_aside
  exec "$(jdk_tool java)" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+PerfDisableSharedMem -Xss512k -Xms16m \
    -XX:+UnlockDiagnosticVMOptions -XX:ArchiveRelocationMode=0 \
    -Dsun.misc.unsafe.memory.access=allow -Djava.io.tmpdir="${TMPDIR:-/tmp}" -cp "$jar" "$@"
}

# As run_tool, for a launcher. A job in the background must not be stopped for reading its terminal.
# shellcheck disable=SC3013
run_job() {
  build_if_missing
  set_aside
  # shellcheck source=bin/class-data.sh
  . "$bin/class-data.sh"
  share_classes
  if [ "$shared/launcher.aot" -nt "$jar" ]; then
    set -- -XX:AOTCache="$shared/launcher.aot" '-Xlog:cds*=off,aot*=off' "$@"
  elif [ "$shared/launcher.jsa" -nt "$jar" ]; then
    set -- -XX:SharedArchiveFile="$shared/launcher.jsa" '-Xlog:cds*=off' "$@"
  fi
  [ "$shared/rank.jsa" -nt "$jar" ] && set -- -Dvmpi.rank.classes="$shared/rank.jsa" "$@"
  # Only the optimising compiler uses the processor's AES, which logs need on their way between hosts.
  # Anything else that it compiled early would only slow the start.
  set -- -XX:TieredStopAtLevel=4 -XX:CompileThresholdScaling=10 -XX:CompileCommand=quiet \
    '-XX:CompileCommand=CompileThresholdScaling,com.sun.crypto.provider.*::*,0.005' "$@"
  terminal=false
  [ -t 0 ] && terminal=true && trap '' TTIN
  # In the jar, picocli's properties have been renamed with its classes.
  run_tool -Dvmpi.terminal=$terminal -Dvmpi.shaded.picocli.disable.closures=true \
    '-Dvmpi.shaded.picocli.converters.excludes=java.(sql|time).*' "$@"
}

# Runs javac with the jars in $1 first on the class path. If that fails on a source file that calls the method $2 of
# the other dialect, it gives the advice in $3. The rest are javac's arguments.
compile() {
  api=$1 other_call=$2 advice=$3
  shift 3
  case ${1:-} in
    -V | --version) exec "$bin/mpirun" --version ;;
    -h | --help)
      echo "Usage: $(basename "$0") [--showme] [JAVAC OPTION]... FILE..."
      echo "Runs javac with vmpi first on the class path. --showme prints the command instead. See javac --help."
      return
      ;;
  esac
  build_if_missing
  classpath=${CLASSPATH:+$CLASSPATH:}.
  action='command'
  expects_path=false
  for word; do
    shift
    if $expects_path; then
      classpath=$word
      expects_path=false
      continue
    fi
    case $word in
      -cp | -classpath | --class-path) expects_path=true ;;
      --class-path=*) classpath=${word#*=} ;;
      --showme | -showme) action='echo' ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  $expects_path && fail "-cp takes a class path."
  $action "$(jdk_tool javac)" -cp "$api:$classpath" "$@" && return
  status=$?
  for word; do
    case $word in
      *.java) grep -qs "\.$other_call *( *)" "$word" && fail "$word seems to be written for $advice." ;;
    esac
  done
  return "$status"
}
