#!/usr/bin/env bash
# Usage: embedded.sh [--board NAME] [--goal small|fast] [--sets PART...]
# Runs the secure-boot example on two emulated microcontrollers, or measures parameter sets on them.
# Needs build/.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

"$SOURCE_DIR/scripts/prerequisites.sh" embedded
emulators=$("$SOURCE_DIR/scripts/emulators.sh")
exec "$BUILD_DIR/venv/bin/python" "$SOURCE_DIR/embedded/run" --emulators "$emulators" "$@"
