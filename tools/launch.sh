# shellcheck shell=sh disable=SC2154
# Shared by ./jvol and bench/run, which set $root to the checkout.

# shellcheck source=tools/jvm.sh
. "$root/tools/jvm.sh"

fail() {
  printf 'jvol: %s\n' "$1" >&2
  exit 2
}

# Sets $build to the module's newest build, and succeeds if no source has changed since it began.
is_current() {
  [ -f "$builds/current" ] && read -r build <"$builds/current" || return 1
  build=$builds/$build
  [ -f "$build/main.jar" ] &&
    [ -z "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$build/begun")" ]
}

# Fills $fresh with the module's jars, and a main.jar that only names them.
assemble() (
  cd "$root" || exit
  mvn -B -q -Dstyle.color=never -Dmaven.test.skip -pl "$1" -am package \
    dependency:copy-dependencies -DincludeScope=runtime -DoutputDirectory="$fresh/lib" || exit
  version=$(sed -n 's/^version=//p' "$1/target/maven-archiver/pom.properties")
  cp "$1/target/jvol-$1-$version.jar" "$fresh/lib" && cd "$fresh" || exit
  {
    printf 'Main-Class: %s\nEnable-Native-Access: ALL-UNNAMED\nClass-Path: \n' "$2"
    printf '  %s\n' lib/jvol-*.jar
    printf '  %s\n' lib/*.jar | sed '/ lib.jvol-/d'
  } >manifest && "${JAVA_HOME:+$JAVA_HOME/bin/}jar" -c -f main.jar -m manifest
)

# Each build gets a folder of its own, so that the next one leaves a running program's jars alone.
build_module() {
  mkdir -p "$builds" && fresh=$(mktemp -d "$builds/XXXXXX") && chmod 755 "$fresh" || return 1
  touch "$fresh/begun"
  # A source dated in the future would otherwise ask for a build at every start.
  find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$fresh/begun" -exec sh -c '
    touch "$0/now"
    for file; do
      if [ "$file" -nt "$0/now" ] && [ "$file" -nt "$0/begun" ]; then touch -r "$file" "$0/begun"; fi
    done' "$fresh" {} +
  if ! assemble "$1" "$2"; then
    rm -rf "$fresh"
    return 1
  fi
  if [ -n "${3:-}" ]; then
    # The archive only shortens the start, so a JVM that cannot write one is no failure.
    archive_classes "$fresh/classes.jsa" "$fresh/main.jar" "$3" "$root/docs/weather.h5" >/dev/null 2>&1 || true
  fi
  basename "$fresh" >"$builds/next" && mv -f "$builds/next" "$builds/current" || return 1
  # shellcheck disable=SC2012
  (cd "$builds" && ls -dt -- */ | tail -n +4 | xargs rm -rf --)
}

# prepare MODULE MAIN [SAMPLE]: leaves an up-to-date main.jar in $build. The classes that the
# program SAMPLE loads are archived for a quick start.
prepare() {
  builds=$root/$1/target/launcher
  command -v "$java" >/dev/null || fail "$java is not installed; jvol needs Java 17 or later"
  is_current && return
  command -v mvn >/dev/null || fail "mvn is not installed; the first start builds jvol with Maven"
  (
    # The system drops this lock however the build ends. macOS has Perl, but no flock.
    if command -v flock >/dev/null; then flock 9; else perl -e 'flock STDIN, 2' <&9; fi
    is_current && exit
    # These are meant for the program: a small heap or a debugger would break the build.
    unset JDK_JAVA_OPTIONS
    if [ -t 2 ]; then
      echo "Building jvol..." >&2
      build_module "$@" >&2
    elif ! log=$(build_module "$@" 2>&1); then
      printf '%s\n' "$log" >&2
      exit 1
    fi
  ) 9<"$root/pom.xml" </dev/null || fail "the build failed"
  # A source may have changed again meanwhile; the next start will see to that.
  is_current || true
}
