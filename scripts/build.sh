#!/usr/bin/env bash
# Usage: build.sh [--sweep] [CMAKE_OPTION...]
# Builds the dependencies into the cache, and the project into build/ (or CROSSTLS_BUILD).
#
# --sweep builds only what the default plan needs, and leaves the file `partial` in the build folder.
# A later call without it adds the rest. A complete build never becomes partial again.
# CROSSTLS_QUIC=1 adds the QUIC probe, to this build and to later ones in the same folder.
# CROSSTLS_VENV names a prefix with bin/cmake and bin/ninja to use in place of the project's own
# Python environment.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

readonly VENV=$BUILD_DIR/venv

# Succeeds if the step named $1 last finished with the other arguments as its settings.
is_current() {
    [[ -f $BUILD_DIR/.$1 && $(<"$BUILD_DIR/.$1") == "${*:2}" ]]
}

mark_current() {
    printf '%s\n' "${*:2}" >"$BUILD_DIR/.$1"
}

site_packages() {
    "$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))'
}

# build/venv holds this checkout's package, and borrows all else from the cache's environments.
layer_venv() {
    local shared=$1 settings
    settings="$shared $SOURCE_DIR $(sha256_of "$SOURCE_DIR/pyproject.toml") $(<"$SOURCE_DIR/engines/VERSION")"
    if ! is_current venv "$settings"; then
        rm -rf "$VENV" "$BUILD_DIR"/.{venv,dev}
        "$shared/bin/python" -m venv --without-pip "$VENV"
        site_packages "$shared" >"$(site_packages "$VENV")/shared.pth"
        "$VENV/bin/python" -m pip install --quiet --no-deps --no-build-isolation --editable "$SOURCE_DIR"
        ln -s "$shared"/bin/{cmake,cpack,ninja} "$VENV/bin"
        mark_current venv "$settings"
    fi
    ln -sfn ../venv/bin/crosstls "$BUILD_DIR/bin/crosstls"
}

# launcher NAME ARGUMENT...: a command that runs build/venv's Python with those arguments.
launcher() {
    printf '#!/usr/bin/env bash\nexec%s "$@"\n' "$(printf ' %q' "$VENV/bin/python" "${@:2}")" >"$VENV/bin/$1"
    chmod +x "$VENV/bin/$1"
}

add_development_tools() {
    local shared=$1 dev tool
    dev=$("$SOURCE_DIR/scripts/venv.sh" dev)
    if ! is_current dev "$dev"; then
        { site_packages "$shared" && site_packages "$dev"; } >"$(site_packages "$VENV")/shared.pth"
        ln -sf "$dev"/bin/{ruff,uv} "$VENV/bin"
        for tool in dask mypy pytest; do
            launcher "$tool" -m "$tool"
        done
        launcher lint-imports "$dev/bin/lint-imports"
        mark_current dev "$dev"
    fi
}

# link_dependency NAME [ARGUMENT...]: links build/NAME to the prefix that scripts/NAME.sh prints.
link_dependency() {
    local prefix
    prefix=$("$SOURCE_DIR/scripts/$1.sh" "${@:2}")
    [[ $(readlink "$BUILD_DIR/$1") == "$prefix" ]] || ln -sfn "$prefix" "$BUILD_DIR/$1"
}

prepare_python_and_liboqs() {
    local shared
    shared=$(python_environment)
    link_dependency liboqs ${partial:+--sweep}
    if [[ -z ${CROSSTLS_VENV:-} ]]; then
        layer_venv "$shared"
        [[ -n $partial ]] || add_development_tools "$shared"
    fi
}

compile() {
    local tools
    tools=$(python_environment)
    local -x PATH=$tools/bin:$PATH
    local options=(
        -S "$SOURCE_DIR" -B "$BUILD_DIR" -G Ninja -DCROSSTLS_TOOLS=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
        "-DCMAKE_MAKE_PROGRAM=$tools/bin/ninja" "-DOPENSSL_ROOT_DIR=$(readlink "$BUILD_DIR/openssl")"
        "-Dliboqs_ROOT=$(readlink "$BUILD_DIR/liboqs")" -DCMAKE_REQUIRE_FIND_PACKAGE_liboqs=ON
        ${partial:+-DCROSSTLS_SWEEP_ONLY=ON} "$@"
    )
    [[ ! -L $BUILD_DIR/ngtcp2 ]] || options+=("-DNGTCP2_PREFIX=$(readlink "$BUILD_DIR/ngtcp2")")
    [[ ! -L $BUILD_DIR/s2n-bignum ]] || options+=("-DS2N_BIGNUM=$(readlink "$BUILD_DIR/s2n-bignum")")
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
    sed '/^config_diagnostics/d' "$BUILD_DIR/openssl/ssl/openssl.cnf"
    cat <<'CNF'

[openssl_init]
alg_section = algorithm_sect

# Without this, libssl silently drops SLH-DSA, whose names the default provider has too.
[algorithm_sect]
default_properties = ?provider=cross

[provider_sect]
cross = cross_sect

[default_sect]
activate = 1

[cross_sect]
activate = 1
soft_load = 1
accelerate = all
CNF
}

shell_environment() {
    printf 'export PATH=%q:%q:"%s"\n' "$BUILD_DIR/bin" "$BUILD_DIR/openssl/bin" "\$PATH"
    printf 'export OPENSSL_CONF=%q\n' "$BUILD_DIR/openssl.cnf"
    printf 'export OPENSSL_MODULES=%q\n' "$BUILD_DIR/modules"
    if [[ -n $partial ]]; then
        echo "echo 'crosstls: openssl has few of the algorithms from liboqs; make build adds the rest' >&2"
    fi
}

# OPENSSL_MODULES names one folder, so ours also shows the system's modules, such as legacy.so.
link_system_modules() {
    local folder module
    folder=$(PATH=$(getconf PATH) openssl info -modulesdir 2>/dev/null) || return 0
    for module in "$folder"/*.so; do
        if [[ -f $module && ! -e $BUILD_DIR/modules/${module##*/} ]]; then
            ln -sf "$module" "$BUILD_DIR/modules"
        fi
    done
}

# publish FILE COMMAND: a run in progress may be reading the file, so it is replaced in one step.
publish() {
    "$2" >"$BUILD_DIR/$1.new"
    mv "$BUILD_DIR/$1.new" "$BUILD_DIR/$1"
}

"$SOURCE_DIR/scripts/prerequisites.sh" build
mkdir -p "$BUILD_DIR/bin"
exec {lock}>"$BUILD_DIR/.lock"
flock "$lock"

partial=
if [[ ${1-} == --sweep ]]; then
    shift
    if [[ ! -e $BUILD_DIR/env.sh || -e $BUILD_DIR/partial ]]; then
        partial=yes
        touch "$BUILD_DIR/partial"
    fi
fi

# Each side compiles while the other downloads or configures. No data flows: unlike `&`, a pipe
# lets Ctrl-C reach both sides, and fails if either does.
link_dependency openssl | prepare_python_and_liboqs
if bignum=$("$SOURCE_DIR/scripts/s2n-bignum.sh"); then
    ln -sfn "$bignum" "$BUILD_DIR/s2n-bignum"
else
    say "going on without s2n-bignum, so X25519 stays OpenSSL's"
fi
if [[ ${CROSSTLS_QUIC:-} == 1 || -L $BUILD_DIR/ngtcp2 ]]; then
    link_dependency ngtcp2
fi
compile "$@" >&2
link_system_modules
publish openssl.cnf openssl_configuration
# Last, since its presence says that the build finished.
publish env.sh shell_environment
[[ -n $partial ]] || rm -f "$BUILD_DIR/partial"
