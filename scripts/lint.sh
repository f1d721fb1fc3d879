#!/usr/bin/env bash
# Usage: lint.sh [PATH...]
# Runs every linter, even after one fails, on the files that git does not ignore. Needs build/.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

"$SOURCE_DIR/scripts/prerequisites.sh" lint
cd "$SOURCE_DIR"
readonly VENV=$BUILD_DIR/venv/bin
listed=$(git ls-files --cached --others --exclude-standard -- "$@")
failed=()

# check NAME PATTERN COMMAND...: runs the command on the listed files that match, if any do.
check() {
    local files
    mapfile -t files < <(grep -E "$2" <<<"$listed")
    if ((${#files[@]} > 0)); then
        say "$1"
        "${@:3}" "${files[@]}" || failed+=("$1")
    fi
}

# A file that this host does not compile (another CPU's back end) has no flags to be checked with.
# One that is compiled once per parameter shape is checked once.
tidy() {
    mkdir -p "$BUILD_DIR/lint"
    "$VENV/python" - "$BUILD_DIR" "$@" <<'PY' |
import json, pathlib, sys

build, wanted = pathlib.Path(sys.argv[1]), {pathlib.Path(name).resolve() for name in sys.argv[2:]}
commands = json.loads((build / "compile_commands.json").read_text())
chosen = {c["file"]: c for c in commands if pathlib.Path(c["file"]).resolve() in wanted}
(build / "lint/compile_commands.json").write_text(json.dumps(list(chosen.values())))
print(*chosen, sep="\0", end="")
PY
        xargs -0 -r -n 1 -P "$JOBS" clang-tidy --quiet -p "$BUILD_DIR/lint" \
            --extra-arg=-Wno-unknown-warning-option --extra-arg=-Wno-ignored-optimization-argument \
            --extra-arg=-Wno-unused-command-line-argument --extra-arg=-fno-caret-diagnostics
}

# The layers concern the whole package, whichever of its files are listed.
layers() {
    "$VENV/lint-imports" --no-cache
}

# The RTL is one design, whichever of its files are listed, and each parameter set elaborates its own.
rtl() {
    local sources
    mapfile -t sources < <(find hardware/rtl -name '*.sv')
    seq 0 17 | xargs -P "$JOBS" -I % \
        verilator --lint-only -Wall -Ihardware/rtl --top-module cross_core -GSET=% "${sources[@]}"
}

check "ruff check" '\.py$' "$VENV/ruff" check --quiet
check "ruff format" '\.py$' "$VENV/ruff" format --check --quiet
check mypy '^(harness/crosstls|hardware/accelerator|embedded/run|research)/.*\.py$' "$VENV/mypy"
check import-linter '^harness/crosstls/.*\.py$|^\.importlinter$' layers
check shellcheck '\.sh$|^\.ci/run$' shellcheck --external-sources
check clang-format '\.([ch]|cpp)$' clang-format --dry-run --Werror
check clang-tidy '\.c$' tidy
check verilator '\.svh?$' rtl

((${#failed[@]} == 0)) || die "these linters found faults:$(printf ' [%s]' "${failed[@]}")"
