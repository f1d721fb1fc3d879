#!/usr/bin/env bash
# Usage: deb.sh [FOLDER]
# Builds the Debian 13 package into FOLDER (default: dist/): directly on Debian 13, and in a
# container on any other system.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"
# shellcheck source=scripts/lib/debian.sh
source "$SOURCE_DIR/scripts/lib/debian.sh"

readonly OUTPUT=${1:-$SOURCE_DIR/dist}

build_here() {
    "$SOURCE_DIR/scripts/prerequisites.sh" deb
    cmake -S "$SOURCE_DIR" -B "$work/build" -DCMAKE_INSTALL_PREFIX=/usr
    cmake --build "$work/build" --parallel "$JOBS"
    cpack --config "$work/build/CPackConfig.cmake" -B "$work"
}

build_in_container() {
    local base
    docker version >/dev/null 2>&1 || die "building the package needs Debian 13, or else Docker"
    base=$("$SOURCE_DIR/docker/base-image.sh")
    docker build --force-rm --build-arg "BASE_IMAGE=$base" --tag crosstls-deb \
        --file "$SOURCE_DIR/provider/packaging/Dockerfile" "$SOURCE_DIR"
    docker run --rm --network none crosstls-deb tar -c -C /src/dist . | tar -x -C "$work" --no-same-owner
}

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if grep -qsx "VERSION_CODENAME=$DEBIAN_SUITE" /etc/os-release; then
    build_here >&2
else
    build_in_container >&2
fi
mkdir -p "$OUTPUT"
package=$(basename "$work"/*.deb)
mv "$work/$package" "$OUTPUT"
echo "$OUTPUT/$package"
