#!/usr/bin/env bash
# Usage: hardware.sh [--all | SET...] [--no-tests] [--no-synthesis]
# Simulates the CROSS accelerator against libcross, tests and synthesizes it, and prints the figures.
# Needs build/.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

"$SOURCE_DIR/scripts/prerequisites.sh" hardware
[[ -x $BUILD_DIR/venv/bin/python ]] || die "nothing is built yet: run 'make hardware'"
export JOBS CROSSTLS_BUILD=$BUILD_DIR PYTHONPATH=$SOURCE_DIR/hardware
exec "$BUILD_DIR/venv/bin/python" -m accelerator "$@"
