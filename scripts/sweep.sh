#!/usr/bin/env bash
set -euo pipefail
root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd)
. "$root/scripts/lib/tools.sh"

lockbench=$root/lockbench
[ -e "$lockbench" ] || lockbench=$root/bin/lockbench

print_usage() {
  cat <<'END'
Runs a k6 script once for each strategy, and reports on them together.

usage: sweep.sh [--strategies A,B] [--engines A,B] [--script NAME] [--set NAME=VALUE]... [--repeats N] [--out DIR]
                [--url URL]

  --strategies  default: NO_LOCK,OPTIMISTIC,PESSIMISTIC,REDIS_DISTRIBUTED
  --engines     mysql (the default), postgresql or both, as in mysql,postgresql
  --script      bleed (the default), spike or capacity
  --set         one of the script's settings, as in HOLD_MS=10
  --repeats     trials of each strategy; intervals need two or more. Default: 1
  --out         a new directory for the results. Default: results/<time>-k6-<script>
  --url         an app that is already running, with any token in LOCKBENCH_TOKEN. Default: start one
END
}

reject_input() {
  printf 'sweep: %s\n' "$*" >&2
  exit 2
}

strategies=NO_LOCK,OPTIMISTIC,PESSIMISTIC,REDIS_DISTRIBUTED script=bleed repeats=1 output_directory='' url='' setting_names=''
engines=''
k6_options=(--quiet --no-usage-report --address '')
while [ $# -gt 0 ]; do
  case $1 in
    -h | --help) print_usage; exit ;;
    --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
  esac
  case $1 in
    --strategies | --strategy) strategies=${2:-} ;;
    --engines | --engine) engines=${2:-} ;;
    --script) script=${2:-} ;;
    --repeats) repeats=${2:-} ;;
    --out) output_directory=${2:-} ;;
    --url) url=${2:-} ;;
    --set)
      [[ ${2:-} == ?*=* ]] || reject_input "--set takes NAME=VALUE, as in HOLD_MS=10"
      k6_options+=(--env "$2") setting_names=$setting_names,${2%%=*}
      ;;
    *) reject_input "unknown option '$1'. See --help." ;;
  esac
  [ -n "${2:-}" ] || reject_input "$1 needs a value"
  shift 2
done
script=${script%.js}
output_directory=${output_directory:-results/$(date +%Y%m%d-%H%M%S)-k6-$script}
[ -f "$root/k6/$script.js" ] || reject_input "unknown script '$script'. Choose from bleed, spike, capacity."
[[ $repeats =~ ^[1-9][0-9]?$ ]] || reject_input "--repeats must be from 1 to 99"
[[ $strategies =~ ^[A-Za-z_,\ -]+$ ]] || reject_input "--strategies takes comma-separated names"
[[ $engines =~ ^((mysql|postgresql)(,(mysql|postgresql))?)?$ ]] || reject_input "--engines takes mysql, postgresql or mysql,postgresql"
[[ -z $engines || $setting_names, != *,ENGINE,* ]] || reject_input "--engines cannot be combined with --set ENGINE"
[ -z "$(ls -A -- "$output_directory" 2>/dev/null)" ] || reject_input "$output_directory already exists and is not an empty directory; specify a new one."
k6=$(find_program k6)
mkdir -p -- "$output_directory" || reject_input "cannot create $output_directory"

temp_directory=$(mktemp -d) app_pid='' k6_pid=''
stop_process() {
  if [ -n "$1" ] && kill "$1" 2>/dev/null; then wait "$1" || true; fi
}
clean_up() {
  # k6 also receives Ctrl-C and removes its shop in teardown. Wait, because a second signal would abort that.
  for ((attempt = 0; attempt < 25; attempt++)); do
    if kill -0 "$k6_pid" 2>/dev/null; then sleep 0.2; fi
  done
  stop_process "$k6_pid"
  stop_process "$app_pid"
  rm -rf "$temp_directory"
  rmdir -- "$output_directory" 2>/dev/null || true
}
trap clean_up EXIT
trap 'exit 130' INT TERM HUP

if [ -z "$url" ]; then
  : >"$temp_directory/app"
  "$lockbench" serve --port 0 --with-parent >"$temp_directory/app" &
  app_pid=$!
  until url=$(grep -o 'http://.*' "$temp_directory/app"); do
    kill -0 "$app_pid" 2>/dev/null || exit_with_error "the app did not start."
    sleep 0.2
  done
fi

trial=0
# With an empty engine, the script's own settings select it.
run_trial() {
  local strategy=$1 engine=$2 exit_code=0
  echo "Round $round of $repeats: $strategy${engine:+ on $engine}" >&2
  # Runs in the background, so that the signal traps run immediately.
  K6_AUTO_EXTENSION_RESOLUTION=false "$k6" run "${k6_options[@]}" --out "json=$temp_directory/trial.json.gz" \
    --env "LOCKBENCH_URL=$url" --env "STRATEGY=$strategy" ${engine:+--env "ENGINE=$engine"} \
    --env "LOCKBENCH_SETTING_NAMES=$setting_names" "$root/k6/$script.js" >&2 &
  k6_pid=$!
  wait "$k6_pid" || exit_code=$?
  k6_pid=
  case $exit_code in
    0 | 99) ;; # 99 is a failed threshold, which the report evaluates.
    105) exit 130 ;;
    108) exit 2 ;;
    *) exit_with_error "k6 failed with exit code $exit_code." ;;
  esac
  trial=$((trial + 1))
  mv -- "$temp_directory/trial.json.gz" "$output_directory/$trial-$strategy.json.gz"
}

IFS=, read -ra engine_list <<<"$engines"
for ((round = 1; round <= repeats; round++)); do
  for strategy in ${strategies//,/ }; do
    for engine in "${engine_list[@]:-}"; do
      run_trial "$strategy" "$engine"
    done
  done
done

"$lockbench" report -- "$output_directory"
