# shellcheck shell=sh
# How the JVM is started, by ./jvol and by the installed command.

java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# Java decodes arguments and file names by the locale, and would lose all but ASCII in "C".
if [ "$(locale charmap 2>&1)" != UTF-8 ]; then
  export LC_ALL=C.UTF-8
fi

# archive_classes ARCHIVE CLASSPATH CLASS ARGUMENT...: archives what that program loads, which
# halves the time to start. The archive is a static one: in Java 17 a dynamic one cannot hold
# picocli's old bytecode.
archive_classes() (
  archive=$1 path=$2
  shift 2
  unset JDK_JAVA_OPTIONS JVOL_PLUGIN_PATH
  nice "$java" -Xshare:off -XX:DumpLoadedClassList="$archive.list" -cp "$path" "$@" &&
    nice "$java" -Xshare:dump -XX:SharedClassListFile="$archive.list" \
      -XX:SharedArchiveFile="$archive.new" -cp "$path" &&
    mv "$archive.new" "$archive"
)

# Sets $tuning for a command, unless the user has options of their own. Those that go through a
# file's objects end before the JIT compiler does, so its profiles cost more than they gain, and so
# do a concurrent collector's barriers.
tune() {
  tuning=
  [ -z "${JDK_JAVA_OPTIONS:-}${JAVA_TOOL_OPTIONS:-}${_JAVA_OPTIONS:-}" ] || return 0
  case $1 in
    ls | copy | diff | digest | verify | compact)
      tuning='-XX:+IgnoreUnrecognizedVMOptions -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions
        -XX:-C1ProfileCalls -XX:-C1ProfileVirtualCalls -XX:-C1ProfileInlinedCalls
        -XX:-C1ProfileBranches -XX:-C1ProfileCheckcasts'
      ;;
  esac
  # A young heap is touched for the first time all through a short run.
  pages=/sys/kernel/mm/transparent_hugepage/enabled
  if [ -r $pages ] && read -r mode <$pages && [ "$mode" = 'always [madvise] never' ]; then
    tuning="$tuning -XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages -Xlog:pagesize=off"
  fi
}

# run_command ARCHIVE CLASSPATH ARGUMENT...: becomes the command. An archive that is missing or does
# not suit this JVM is passed over without a word.
run_command() {
  share=
  [ ! -f "$1" ] || share=-XX:SharedArchiveFile=$1
  path=$2
  shift 2
  tune "${1:-}"
  # Java cannot tell whether standard error alone is a terminal.
  if [ -t 2 ]; then terminal=true; else terminal=false; fi
  # shellcheck disable=SC2086
  exec "$java" ${share:+"$share"} $tuning -Xshare:auto '-Xlog:cds*=off' -XX:-UsePerfData \
    --enable-native-access=ALL-UNNAMED -Djvol.terminal="$terminal" \
    -cp "$path" io.github.jvol.tools.Main "$@"
}
