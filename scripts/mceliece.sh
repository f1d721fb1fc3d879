#!/usr/bin/env bash
# Streams Classic McEliece keys through the emulated Cortex-M4, and prints what that costs.
# Needs build/.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

"$SOURCE_DIR/scripts/prerequisites.sh" mceliece
emulators=$("$SOURCE_DIR/scripts/emulators.sh")
mbedtls=$("$SOURCE_DIR/scripts/mbedtls.sh")
export PYTHONPATH=$SOURCE_DIR/research:$SOURCE_DIR/embedded/run${PYTHONPATH:+:$PYTHONPATH}
exec "$BUILD_DIR/venv/bin/python" -Pm mceliece --emulators "$emulators" --mbedtls "$mbedtls" "$@"
