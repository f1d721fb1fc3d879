#!/usr/bin/env bash
# Usage: collect.sh FOLDER
# Copies what the image holds under /opt/crosstls from a finished build into FOLDER.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../scripts/lib/common.sh"

readonly FOLDER=${1:?usage: collect.sh FOLDER}

mkdir -p "$FOLDER"/{bin,modules,openssl}
cp -R "$BUILD_DIR"/openssl/{bin,lib} "$FOLDER/openssl"
cp "$BUILD_DIR/openssl.cnf" "$FOLDER"
# The links among the modules lead to this host's own.
find "$BUILD_DIR/modules/" -type f -name '*.so' -exec cp -t "$FOLDER/modules" {} +
cp "$BUILD_DIR"/bin/crosstls-* "$FOLDER/bin"
cp -R "$SOURCE_DIR/certs" "$FOLDER"
cp "$SOURCE_DIR/docker/role.sh" "$FOLDER/bin/role"
chmod -R a+rX "$FOLDER"
