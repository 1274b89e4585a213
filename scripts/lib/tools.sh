# shellcheck shell=bash
# Finds programs on this machine, and installs missing ones from conda-forge into the user's cache.
# Sourced with $root set to the checkout or the unpacked archive. Functions print their result to stdout, and messages to stderr.

: "${root:?}"
cache=${XDG_CACHE_HOME:-$HOME/.cache}/lockbench
maven_version=3.10.3

exit_with_error() {
  printf 'lockbench: %s\n' "$*" >&2
  exit 3
}

# run_with_lock LOCK COMMAND...: runs COMMAND under LOCK, so that concurrent installations and builds are serialized.
run_with_lock() (
  lock=$1
  shift
  mkdir -p "${lock%/*}" || exit
  [ -w "${lock%/*}" ] || exit_with_error "cannot write to ${lock%/*}."
  # A symbolic link is created atomically and stores the owner's process id, so a stale lock can be detected.
  until ln -sn "$$" "$lock" 2>/dev/null; do
    owner=$(readlink "$lock") || continue
    if kill -0 "$owner" 2>/dev/null; then sleep 1; else rm -f "$lock"; fi
  done
  trap 'rm -f "$lock"' EXIT
  "$@"
)

# create_environment FILE PREFIX
create_environment() {
  local manager
  [ -e "$2/.complete" ] && return
  manager=$(command -v micromamba || command -v mamba || command -v conda) || return 1
  printf 'Installing the programs in %s into %s. This happens once.\n' "${1##*/}" "$2" >&2
  rm -rf "$2"
  if [ "${manager##*/}" = micromamba ]; then
    "$manager" create --yes --quiet --root-prefix "${MAMBA_ROOT_PREFIX:-$cache/mamba}" --prefix "$2" --file "$1"
  else
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --quiet --prefix "$2" --file "$1"
  fi >&2 </dev/null && touch "$2/.complete"
}

# ensure_installed PROGRAM: prints its path in a conda environment, and creates that environment if necessary.
ensure_installed() (
  file=$root/environment.yml
  parent=$cache
  case $1 in
    shellcheck | npm | pwsh | prometheus | promtool) file=$root/scripts/test-environment.yml ;;
    postgres | pgbench | psql | pg_dump)
      file=$root/scripts/postgresql-environment.yml
      # As root, LockBench runs PostgreSQL as the user nobody, which cannot reach root's cache directory.
      if [ "$EUID" = 0 ]; then
        parent=/var/cache/lockbench-postgresql
        umask 022
      fi
      ;;
  esac
  prefix=$parent/env-$(cksum <"$file" | cut -d' ' -f1)
  [ -e "$prefix/.complete" ] || run_with_lock "$prefix.lock" create_environment "$file" "$prefix" || exit 1
  printf '%s\n' "$prefix/bin/$1"
)

report_missing_program() {
  exit_with_error "$1 is needed, and could not be found or installed. Install it, or install micromamba, mamba or conda" \
    "so that LockBench can install it."
}

# find_program NAME: prints the path from PATH, or else from the conda environment.
find_program() {
  command -v "$1" || ensure_installed "$1" || report_missing_program "$1"
}

# find_java_home [javac]: with javac, only a JDK qualifies.
# The default Java is often older, so also search the standard JDK directories.
# Version 25 is preferred, because Error Prone depends on the javac version.
find_java_home() {
  local version home java tool=${1:-java}
  # A checkout always requires a compiler.
  [ ! -e "$root/pom.xml" ] || tool=javac
  java=$(readlink -f "$(command -v "$tool")" 2>/dev/null) || java=
  for version in '25' '2[6-9]|[3-9][0-9]'; do
    for home in "${JAVA_HOME:-}" "${java%/bin/*}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
      /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
      "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/*; do
      if [ -x "$home/bin/$tool" ] && grep -Eqs "^JAVA_VERSION=\"($version)[.\"]" "$home/release"; then
        printf '%s\n' "$home"
        return
      fi
    done
  done
  java=$(ensure_installed java) || report_missing_program "A JDK 25"
  printf '%s\n' "${java%/bin/java}/lib/jvm"
}

# conda-forge has no Maven 3.10, so an older Maven downloads it from the repository that the user has configured.
install_maven() {
  local mvn download=$1.download
  [ -e "$1" ] && return
  if mvn --version 2>/dev/null | grep -E 'Apache Maven 3\.[89]' >/dev/null; then
    mvn=mvn
  else
    mvn=$(ensure_installed mvn) || return 1
  fi
  printf 'Installing Maven %s into %s. This happens once.\n' "$maven_version" "$1" >&2
  rm -rf "$download" && mkdir "$download" && cd "$download" &&
    "$mvn" --batch-mode --quiet dependency:copy -DoutputDirectory="$download" \
      -Dartifact="org.apache.maven:apache-maven:$maven_version:tar.gz:bin" >&2 </dev/null &&
    tar -xzf apache-maven-*.tar.gz && mv "apache-maven-$maven_version" "$1" && rm -rf "$download"
}

# run_maven ARGUMENT...: runs Maven on the checkout, with $JAVA_HOME.
run_maven() (
  # conda-forge's JDK has a separate trust store, which lacks the certificate authorities added to the system.
  if [[ $JAVA_HOME == "$cache"/* ]]; then
    for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
      if [ -r "$store" ]; then export MAVEN_OPTS="-Djavax.net.ssl.trustStore=$store ${MAVEN_OPTS:-}"; fi
    done
  fi
  mvn=mvn
  if ! mvn --version 2>/dev/null | grep -E 'Apache Maven (3\.[1-9][0-9]|[4-9])' >/dev/null; then
    prefix=$cache/maven-$maven_version
    [ -e "$prefix" ] || run_with_lock "$prefix.lock" install_maven "$prefix" || report_missing_program "Maven 3.10 or later"
    mvn=$prefix/bin/mvn
  fi
  cd "$root" && "$mvn" --batch-mode --no-transfer-progress "$@"
)
