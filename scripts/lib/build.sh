# shellcheck shell=bash
# Builds the app when its sources have changed. Sourced after tools.sh.

: "${root:?}"

# Covers file names and contents but not modification times, so it detects a deleted file and ignores a touch.
compute_source_checksum() (
  cd "$root" || exit
  {
    cat "$JAVA_HOME/release"
    find pom.xml lockbench-*/pom.xml lockbench-*/src/main examples/spring-shop/src/main/java/com/example/shop/recipes \
      -type f -exec cksum {} + | LC_ALL=C sort
  } | cksum | cut -d' ' -f1
)

# build_app DIRECTORY: each build has its own directory, so that it never replaces the jars of a running LockBench.
build_app() {
  [ -e "$1/.complete" ] && return
  echo 'Building LockBench. This happens again only when its sources change.' >&2
  run_maven --quiet -Dmaven.test.skip -Dassembly.skipAssembly clean package >&2 </dev/null || exit_with_error "the build failed; Maven's messages are above."
  find "${1%/*}" -mindepth 1 -maxdepth 1 -type d -mtime +7 -exec rm -rf {} +
  rm -rf "$1"
  mkdir -p "$1" &&
    cp -R "$root/lockbench-app/target/lockbench.jar" "$root/lockbench-app/target/lib" "$1" &&
    touch "$1/.complete"
}

# Prints the directory of an up-to-date build.
ensure_build() {
  local directory
  directory=$root/.build/$(compute_source_checksum)
  [ -e "$directory/.complete" ] || run_with_lock "$root/.build/lock" build_app "$directory" || exit 3
  # A rebuild removes only the builds that have not been started for 7 days.
  [ ! -w "$directory" ] || touch "$directory"
  printf '%s\n' "$directory"
}
