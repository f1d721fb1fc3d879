#!/usr/bin/env bash
# Builds the dependencies into the cache, and the project into build/ (or CROSSTLS_BUILD).
# Arguments go to CMake. CROSSTLS_VENV names a prefix with bin/cmake and bin/ninja to use in place
# of the project's own Python environment.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

# Succeeds if the step named $1 last finished with the other arguments as its settings.
is_current() {
    [[ -f $BUILD_DIR/.$1 && $(<"$BUILD_DIR/.$1") == "${*:2}" ]]
}

mark_current() {
    printf '%s\n' "${*:2}" >"$BUILD_DIR/.$1"
}

# build/venv holds this checkout's package, and borrows all else from the shared environment.
layer_venv() {
    local shared=$1 venv=$BUILD_DIR/venv tool settings
    local site='import sysconfig; print(sysconfig.get_path("purelib"))'
    settings="$shared $SOURCE_DIR $(sha256_of "$SOURCE_DIR/pyproject.toml")"
    if ! is_current venv "$settings"; then
        rm -rf "$venv" "$BUILD_DIR/.venv"
        "$shared/bin/python" -m venv --without-pip "$venv"
        "$shared/bin/python" -c "$site" >"$("$venv/bin/python" -c "$site")/shared.pth"
        "$venv/bin/python" -m pip install --quiet --no-deps --no-build-isolation --editable "$SOURCE_DIR"
        ln -s "$shared"/bin/{cmake,cpack,ninja,ruff,uv} "$venv/bin"
        for tool in dask mypy pytest; do
            printf '#!/usr/bin/env bash\nexec %q -m %s "$@"\n' "$venv/bin/python" "$tool" >"$venv/bin/$tool"
            chmod +x "$venv/bin/$tool"
        done
        printf '#!/usr/bin/env bash\nexec %q %q "$@"\n' "$venv/bin/python" "$shared/bin/lint-imports" \
            >"$venv/bin/lint-imports"
        chmod +x "$venv/bin/lint-imports"
        mark_current venv "$settings"
    fi
    ln -sfn ../venv/bin/crosstls "$BUILD_DIR/bin/crosstls"
}

compile() {
    local -x PATH=$tools/bin:$PATH
    local options=(
        -S "$SOURCE_DIR" -B "$BUILD_DIR" -G Ninja -DCROSSTLS_TOOLS=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
        "-DCMAKE_MAKE_PROGRAM=$tools/bin/ninja" "-DOPENSSL_ROOT_DIR=$openssl" "-Dliboqs_ROOT=$liboqs"
        -DCMAKE_REQUIRE_FIND_PACKAGE_liboqs=ON "$@"
    )
    if ! is_current cmake "${options[@]}"; then
        rm -f "$BUILD_DIR/.cmake"
        cmake --fresh --log-level=WARNING "${options[@]}"
        mark_current cmake "${options[@]}"
    fi
    cmake --build "$BUILD_DIR" --parallel "$JOBS"
}

# OpenSSL's own file, with the provider added. Its diagnostics are left off, because programs that
# link an older OpenSSL read OPENSSL_CONF too, and must keep working when the provider refuses them.
openssl_configuration() {
    sed '/^config_diagnostics/d' "$openssl/ssl/openssl.cnf"
    cat <<'CNF'

[provider_sect]
cross = cross_sect

[default_sect]
activate = 1

[cross_sect]
activate = 1
soft_load = 1
CNF
}

shell_environment() {
    printf 'export PATH=%q:%q:"%s"\n' "$BUILD_DIR/bin" "$BUILD_DIR/openssl/bin" "\$PATH"
    printf 'export OPENSSL_CONF=%q\n' "$BUILD_DIR/openssl.cnf"
    printf 'export OPENSSL_MODULES=%q\n' "$BUILD_DIR/modules"
}

# publish FILE COMMAND: a run in progress may be reading the file, so it is replaced in one step.
publish() {
    "$2" >"$BUILD_DIR/$1.new"
    mv "$BUILD_DIR/$1.new" "$BUILD_DIR/$1"
}

"$SOURCE_DIR/scripts/prerequisites.sh" build
tools=$(python_environment)
openssl=$("$SOURCE_DIR/scripts/openssl.sh")
liboqs=$("$SOURCE_DIR/scripts/liboqs.sh")

mkdir -p "$BUILD_DIR/bin"
exec {lock}>"$BUILD_DIR/.lock"
flock "$lock"
ln -sfn "$openssl" "$BUILD_DIR/openssl"
ln -sfn "$liboqs" "$BUILD_DIR/liboqs"
[[ -n ${CROSSTLS_VENV:-} ]] || layer_venv "$tools"
compile "$@" >&2
publish openssl.cnf openssl_configuration
# Last, since its presence says that the build finished.
publish env.sh shell_environment
