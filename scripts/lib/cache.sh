# shellcheck shell=bash
# The cache of built dependencies, which every checkout of one user shares.
#
# An entry is built in place, since prefixes record their own path. It counts only once it holds
# the file .complete, which is written last, under the entry's lock.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# cache_key WORD...: prints a digest of the words.
cache_key() {
    printf '%s\0' "$@" | sha256sum | cut -c 1-16
}

# patch_series_key FOLDER: prints a digest of the folder's patches.
patch_series_key() {
    cat "$1"/*.patch | sha256sum | cut -c 1-16
}

# apply_patch_series FOLDER: applies the folder's patches to the working directory, in name order.
apply_patch_series() {
    local file
    for file in "$1"/*.patch; do
        patch --strip=1 --forward --batch --no-backup-if-mismatch <"$file" ||
            die "${file##*/} does not apply to this source"
    done
}

# cmake_install PREFIX TREE [CMAKE_OPTION...]: builds in ./cmake-build, then installs.
cmake_install() {
    local tools
    tools=$(python_environment)/bin
    local -x PATH=$tools:$PATH
    cmake -S "$2" -B cmake-build -G Ninja "-DCMAKE_INSTALL_PREFIX=$1" "${@:3}"
    cmake --build cmake-build --parallel "$JOBS"
    cmake --install cmake-build
}

# is_cached NAME KEY
is_cached() {
    [[ -e $CACHE_DIR/$1-$2/.complete ]]
}

# cache_entry NAME KEY COMMAND [ARGUMENT...]: prints the entry's folder. If the entry is missing,
# `COMMAND FOLDER ARGUMENT...` fills it first, running in a scratch directory.
cache_entry() (
    local name=$1 entry=$CACHE_DIR/$1-$2
    shift 2
    if [[ ! -e $entry/.complete ]]; then
        mkdir -p "$CACHE_DIR"
        # Children inherit the lock, so it outlasts a killed script while a compiler still writes.
        exec {lock}>"$entry.lock"
        if ! flock --nonblock "$lock"; then
            say "waiting for another process that is preparing $name"
            flock "$lock"
        fi
        [[ -e $entry/.complete ]] || fill_entry "$name" "$entry" "$@"
    fi
    printf '%s\n' "$entry"
)

fill_entry() {
    local name=$1 entry=$2 command=$3
    shift 3
    require_errexit
    # shellcheck disable=SC2064 # the locals are gone when the trap runs
    trap "discard_unfinished $(printf %q "$entry")" EXIT
    trap 'exit 130' INT TERM HUP
    discard_unfinished "$entry"
    mkdir "$entry" "$entry.work"
    say "preparing $name (once; log: $entry.log)"
    set +e
    (
        set -e
        # Without a trap, bash ignores a Ctrl-C that arrives just as a command ends.
        trap 'exit 130' INT
        cd "$entry.work"
        "$command" "$entry" "$@"
    ) </dev/null 2>&1 | tee "$entry.log" | show_progress "$name"
    local status=$?
    set -e
    if ((status != 0)); then
        tail -n 20 "$entry.log" >&2
        die "could not prepare $name; the whole log is $entry.log"
    fi
    # A signal can interrupt the first, on some file systems. The second is slower, and cannot fail.
    sync --file-system "$entry" 2>/dev/null || sync
    touch "$entry/.complete"
}

discard_unfinished() {
    rm -rf "$1.work"
    [[ -e $1/.complete ]] || rm -rf "$1"
}

# Below an `if`, `!`, `&&` or `||`, bash ignores `set -e`, and a failed step would go unnoticed.
require_errexit() {
    set +e
    (
        set -e
        false
        true
    )
    local status=$?
    set -e
    ((status != 0)) || die "cache_entry must not be called as part of a condition"
}

# Consumes a log, and shows that it grows: in place on a terminal, twice a minute elsewhere.
show_progress() {
    local start=$SECONDS shown=$SECONDS steps=0 period=30 before='' after='\n'
    if [[ -t 2 ]]; then
        period=1 before='\r\033[K' after=''
    fi
    while read -r _; do
        steps=$((steps + 1))
        if ((SECONDS - shown >= period)); then
            shown=$SECONDS
            printf '%b  %s: %d steps in %d s%b' "$before" "$1" "$steps" $((shown - start)) "$after" >&2
        fi
    done
    [[ ! -t 2 ]] || printf '\r\033[K' >&2
}
