#!/usr/bin/env bash
# Usage: lock.sh [--upgrade]
# Brings harness/requirements/ in line with pyproject.toml. Pinned versions stay while they fit.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

lock() {
    "$BUILD_DIR/venv/bin/uv" pip compile pyproject.toml --quiet --universal --python-version 3.11 \
        --generate-hashes --no-annotate --custom-compile-command "make lock" "$@"
}

cd "$SOURCE_DIR"
lock --group build --extra cjk --output-file harness/requirements/run.txt "$@"
# The development environment is laid over the other, so it leaves out what that has.
mapfile -t installed < <(sed -n 's/^\([a-z0-9-]*\)==.*/--no-emit-package=\1/p' \
    harness/requirements/run.txt)
lock --all-extras --group dev --constraints harness/requirements/run.txt "${installed[@]}" \
    --output-file harness/requirements/dev.txt "$@"
