#!/usr/bin/env bash
# Usage: accelerate.sh [SERIES]
# Prints the CPU time of a handshake without and with `accelerate = all`: X25519MLKEM768, a chain of
# three, and default tickets. It runs on an unpatched OpenSSL 3.5, in memory and in nginx under four
# stock clients. With a SERIES such as 4.1, it builds the provider for that, and leaves out nginx.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../../scripts/lib/common.sh"

readonly CHAINS=(ML-DSA-44 ML-DSA-65 ECDSA-P256)

write_configurations() {
    : >stock.cnf
    cat >ours.cnf <<CNF
openssl_conf = init
config_diagnostics = 1
[init]
providers = provider_sect
alg_section = algorithm_sect
[algorithm_sect]
default_properties = ?provider=cross
[provider_sect]
default = default_sect
cross = cross_sect
[default_sect]
activate = 1
[cross_sect]
activate = 1
accelerate = all
CNF
}

# Runs the program on the libraries of the unpatched OpenSSL.
handshakes() {
    LD_PRELOAD=$(ldd "$prefix/bin/openssl" | awk '/lib(ssl|crypto)/ { printf "%s ", $3 }') \
        "$build/bin/accelerated-handshakes" "$@"
}

# start_nginx SIDE: adds its process and port to `servers`.
start_nginx() {
    local port
    port=$("$prefix/bin/python3" -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    cat >"$1.conf" <<NGINX
user $(id -un) $(id -gn); daemon off; master_process off; pid $1.pid; events {}
http {
    access_log off;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    server { listen 127.0.0.1:$port ssl; ssl_certificate chain.pem; ssl_certificate_key server.key; }
}
NGINX
    OPENSSL_CONF=$work/$1.cnf "$prefix/bin/nginx" -e stderr -p "$PWD" -c "$1.conf" &
    servers+=("$!" "$port")
    until [[ -s $1.pid ]]; do
        kill -0 "$!" || die "nginx did not start"
        sleep 0.05
    done
}

[[ -f $BUILD_DIR/env.sh ]] || die "run \`make build\` first"
build=$BUILD_DIR
PATH=$(python_environment)/bin:$PATH
if (($# == 0)); then
    prefix=$("$SOURCE_DIR/scripts/stock.sh")
else
    prefix=$("$SOURCE_DIR/scripts/openssl-newer.sh" "$1")
    build=$BUILD_DIR/variants/accelerate-$1
    cmake -S "$SOURCE_DIR" -B "$build" -G Ninja --log-level=WARNING "-DOPENSSL_ROOT_DIR=$prefix" \
        "-DS2N_BIGNUM=$(readlink "$BUILD_DIR/s2n-bignum")" >&2
fi
cmake --build "$build" --parallel "$JOBS" --target cross_provider accelerated-handshakes >&2

work=$(mktemp -d)
servers=()
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
cd "$work"
write_configurations
for chain in "${CHAINS[@]}"; do
    # shellcheck source=/dev/null
    (source "$BUILD_DIR/env.sh" && "$SOURCE_DIR/certs/issue.sh" "$chain" "$chain" >/dev/null)
done
export OPENSSL_CONF=/dev/null OPENSSL_MODULES=$build/modules
OPENSSL_CONF=ours.cnf "$prefix/bin/openssl" list -providers -verbose | grep -o 'accelerate=.*'
for chain in "${CHAINS[@]}"; do
    printf '%s in memory, ' "$chain"
    (cd "$chain" && handshakes ../stock.cnf ../ours.cnf)
done
if (($# == 0)); then
    cd ML-DSA-65
    start_nginx stock
    start_nginx ours
    printf 'ML-DSA-65 in nginx, '
    handshakes "${servers[@]}"
fi
