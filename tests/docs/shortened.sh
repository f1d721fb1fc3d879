# shellcheck shell=bash
# Sourced before a page's commands: shortens the long ones, and leaves the host as it is.

readonly FEW_CELLS=8

# An option that is added at the end replaces the page's.
crosstls() {
    case "$* " in
    *" --dry-run "* | *" --help "*) command crosstls "$@" ;;
    "run "*) brief_run "$@" ;;
    "bench engines "*) command crosstls "$@" --sets CROSSrsdpg128fast --turns 1 ;;
    "bench classical "*) command crosstls "$@" --turns 1 ;;
    "bench nginx "*) command crosstls "$@" --handshakes 320 ;;
    "bench "*) command crosstls "$@" --sets CROSSrsdpg128fast --schemes ed25519 --seconds 0 --no-portable --no-best ;;
    *) command crosstls "$@" ;;
    esac
}

# A run is planned as written, and then measured briefly.
brief_run() {
    local listing cells shorter=(--seconds 0.05 --batches 1 --min-handshakes 1)
    listing=$(command crosstls "$@" --dry-run)
    cells=$(sed -n 's/ cells\? to measure.*//p' <<<"$listing")
    # tests/docker has a sweep of its own, which skips where there is no Docker.
    [[ " $* " != *" --testbed docker "* ]] || return 0
    ((${cells:?} <= FEW_CELLS)) || shorter+=(--algs "Ed25519,CROSSrsdp128balanced" --delays 2)
    command crosstls "$@" "${shorter[@]}"
}

# Every target must exist. Those that do not measure handshakes have tests of their own.
make() {
    local recipe
    recipe=$(command make --dry-run --no-print-directory "$@")
    eval "$(sed -n 's|^build/bin/crosstls |crosstls |p' <<<"$recipe")"
}

sudo() { :; }

# The working folder is a checkout already.
git() {
    if [[ $1 == clone ]]; then
        ln -s . crosstls
    else
        command git "$@"
    fi
}

listening_jobs() {
    local pid session count=0
    for pid in $(ss -Hltnp | grep -oP '(?<=pid=)\d+' | sort -u); do
        read -r _ _ _ _ _ session _ 2>/dev/null <"/proc/$pid/stat" || continue
        [[ $session != "$$" ]] || count=$((count + 1))
    done
    echo "$count"
}

# A person types the next command only after the server has started.
await_new_job() {
    [[ ${!-} != "${awaited-}" ]] || return 0
    awaited=$!
    while [[ -e /proc/$awaited ]] && (($(listening_jobs) < $(jobs -rp | wc -l))); do
        sleep 0.05
    done
}

set -e
shopt -s inherit_errexit
trap await_new_job DEBUG
