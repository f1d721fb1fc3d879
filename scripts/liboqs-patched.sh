#!/usr/bin/env bash
# Builds liboqs with our engine behind its CROSS algorithms, installs it, and prints the prefix.
# Arguments go to CMake. LIBOQS_SRC names a source tree, which is left untouched, to use in place
# of the crate's. LIBOQS_INSTALL_PREFIX defaults to build/liboqs-patched.

# shellcheck source=scripts/lib/liboqs.sh
source "$(dirname "$0")/lib/liboqs.sh"

prefix=$(realpath -ms "${LIBOQS_INSTALL_PREFIX:-$BUILD_DIR/liboqs-patched}")
"$SOURCE_DIR/scripts/prerequisites.sh" build
if [[ -n ${LIBOQS_SRC:-} ]]; then
    [[ -f $LIBOQS_SRC/src/sig/cross/sig_cross.h ]] ||
        die "LIBOQS_SRC=$LIBOQS_SRC has no src/sig/cross; name the source of liboqs 0.13 or later"
    require_recent_liboqs "LIBOQS_SRC=$LIBOQS_SRC" "$LIBOQS_SRC/CMakeLists.txt"
    pristine=$(realpath "$LIBOQS_SRC")
else
    pristine=$(liboqs_source)
fi
options=("${LIBOQS_OPTIONS[@]}" -DBUILD_SHARED_LIBS=ON
    "-DOQS_CROSS_GLUE=$SOURCE_DIR/liboqs-patches/glue/glue.cmake" "$@")

# A folder for each configuration, so that a second run compiles only what has changed.
work=$BUILD_DIR/liboqs-work/$(cache_key "$pristine" "${options[@]}")
mkdir -p "$work"
cd "$work"
exec {lock}>.lock
flock "$lock"
rm -rf source
cp -R --preserve=timestamps "$pristine" source
chmod -R u+w source
(cd source && apply_patch_series "$SOURCE_DIR/liboqs-patches") >&2
cmake_install "$prefix" source "${options[@]}" >&2
printf '%s\n' "$prefix"
