# shellcheck shell=bash
# The startup caches: the JVM's ahead-of-time cache, which has the app's classes loaded and linked, and constant outputs.
# Sourced after tools.sh.

# compute_build_checksum DIRECTORY: covers contents, because an archive that is extracted over another keeps its file times.
compute_build_checksum() {
  cat "$JAVA_HOME/release" "$1/lockbench.jar" "$1"/lib/lockbench-*.jar | cksum | cut -d' ' -f1
}

# create_aot_cache JAR CACHE: if the training fails, CACHE is empty, and is not used.
create_aot_cache() {
  [ "$2" -nt "$1" ] && return
  echo 'Creating a startup cache. This happens once for each build.' >&2
  "$JAVA_HOME/bin/java" -XX:TieredStopAtLevel=1 "-XX:AOTCacheOutput=$2.new" --enable-native-access=ALL-UNNAMED \
    -cp "$1" io.lockbench.app.cli.StartupTraining </dev/null >/dev/null 2>&1 || { rm -f "$2.new" && touch "$2.new"; }
  mv -f "$2.new" "$2"
}

# ensure_aot_cache DIRECTORY: prints the path of the cache beside the app's jar, or nothing if it cannot be written.
ensure_aot_cache() {
  local jar=$1/lockbench.jar path
  path=$1/lockbench-$(compute_build_checksum "$1").aot
  [ "$path" -nt "$jar" ] || [ ! -w "$1" ] || run_with_lock "$path.lock" create_aot_cache "$jar" "$path"
  [ ! -s "$path" ] || printf '%s\n' "$path"
}

# print_cached_output DIRECTORY ARGUMENT: stores the app's output at the first call. Fails if it cannot, and prints nothing.
print_cached_output() (
  path=$1/${2#--}-$(compute_build_checksum "$1").txt
  if [ ! -e "$path" ]; then
    [ -w "$1" ] || exit
    # These variables could add log lines or colors to the stored copy.
    unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS
    { "$JAVA_HOME/bin/java" -Dpicocli.ansi=false -jar "$1/lockbench.jar" "$2" >"$path.$$" && mv -f "$path.$$" "$path"; } 2>/dev/null ||
      { rm -f "$path.$$" && exit 1; }
  fi
  cat "$path"
)
