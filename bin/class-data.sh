# shellcheck shell=sh disable=SC2154
# Makes the archives of classes from which mpirun and its ranks start faster. It needs $lib and $jar.

# Sets $shared to the folder of archives for this JDK and this jar, and fills it on first use, if it may.
# Where lib/ is read-only that folder is in the user's cache, from which those of other versions go after a month.
# shellcheck disable=SC2012,SC3013,SC3067
share_classes() {
  java=$(jdk_tool java)
  name=$(ls -Li "$java" "$jar" | cksum)
  name=${name% *}-${name#* }
  shared=$lib/class-data/$name
  [ "$shared/tried" -nt "$jar" ] && return
  [ -f "$lib/rank.classlist" ] || return 0
  if ! { mkdir -p "$shared" 2>/dev/null && [ -w "$shared" ]; }; then
    cache=${XDG_CACHE_HOME:-${HOME:-/nonexistent}/.cache}/vmpi/class-data
    shared=$cache/$name
    [ "$shared/tried" -nt "$jar" ] && return
    find "$cache" -mindepth 1 -maxdepth 1 -type d -mtime +30 -exec rm -rf {} + 2>/dev/null
    (umask 077 && mkdir -p "$shared") 2>/dev/null && [ -O "$shared" ] && [ -w "$shared" ] || return 0
  fi
  rm -f "$shared"/*.jsa "$shared"/*.jsa-* "$shared"/*.aot
  : >"$shared/tried"
  trap 'rm -f "$shared/tried"; exit 130' INT
  make_archives >/dev/null 2>&1 </dev/null
  trap - INT
}

# The lists in lib/ are from the JDK that built vmpi. One that has an ahead-of-time cache is trained by a job of its own; any
# other refuses the option. Ranks use no such cache, since it loads the JDK's classes before the agent can add fields to them.
make_archives() (
  work=$(mktemp -d) || exit
  trap 'rm -rf "$work"' EXIT
  trap exit HUP INT TERM
  cd "$work" || exit
  if train '-XX:+UseSerialGC -XX:AOTMode=record -XX:AOTConfiguration=launcher' -Dmpi.checkpoint.interval=1ms Orbits 3; then
    # Hosts with other processors may share the cache, so it must hold no machine code.
    "$java" -XX:+UseSerialGC -XX:AOTMode=create -XX:AOTConfiguration=launcher -XX:AOTCache="$shared/$$.aot" -cp "$jar" \
      -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:-AOTStubCaching &&
      mv -f "$shared/$$.aot" "$shared/launcher.aot" &
  else
    dump_classes launcher "$lib/launcher.classlist" -cp "$jar" &
  fi
  merge_rank_lists rank-* "$lib/rank.classlist" >all
  dump_classes rank all "-Xbootclasspath/a:$jar"
  wait
)

dump_classes() {
  archive=$shared/$1.jsa list=$2
  shift 2
  "$java" -Xshare:dump -XX:SharedClassListFile="$list" -XX:SharedArchiveFile="$archive.$$" "$@" && mv -f "$archive.$$" "$archive"
}

# Runs a protected job in the current folder, where its ranks list their classes as rank-PID. The user's settings play no part.
# Arguments: the options of mpirun's JVM as one word, mpirun's own as another, and an example with its arguments.
train() {
  jvm_options=$1 options=$2
  shift 2
  # shellcheck disable=SC2086
  env -i PATH="$PATH" HOME="$PWD" LC_ALL=C.UTF-8 "$java" $jvm_options -Djava.io.tmpdir="$PWD" -cp "$jar" \
    vmpi.launch.Mpirun -np 2 --timeout 60 -Dmpi.vprotocol=pessimist $options \
    "$java" -XX:DumpLoadedClassList=rank-%p -cp "$lib/training.jar" "$@"
}

# A killed process's list may end in mid-line. The examples' own classes are left out.
merge_lists() {
  for list; do sed '$d' "$list"; done | sed 's/ id: [0-9]*$//' |
    grep -vE ' id: |^(@[a-z-]* )?(Heat|Orbits)|[$]Proxy' | awk '!seen[$0]++'
}

# Those lines archive classes that have no class file, and Java 17 crashes when it looks for one to show to the agent.
merge_rank_lists() {
  merge_lists "$@" | grep -v SPECIES_RESOLVE
}
