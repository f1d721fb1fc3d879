#!/usr/bin/env bash
# Usage: tpm.sh [PART [COMMAND...]]
# Measures the emulated TPM with the sets whose names contain PART, or runs a command whose
# tpm2-tools reach it. Needs build/.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

"$SOURCE_DIR/scripts/prerequisites.sh" tpm
emulators=$("$SOURCE_DIR/scripts/emulators.sh")
export PYTHONPATH=$SOURCE_DIR/research:$SOURCE_DIR/embedded/run${PYTHONPATH:+:$PYTHONPATH}
exec "$BUILD_DIR/venv/bin/python" -Pm tpm --emulators "$emulators" "$@"
