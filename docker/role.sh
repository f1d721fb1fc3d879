#!/usr/bin/env bash
# The jobs that a container of this image can do.
set -euo pipefail

readonly ISSUE=/opt/crosstls/certs/issue.sh
readonly NAME=server PORT=4433

usage() {
    cat <<'END'
Usage: role ca CHAIN          issue CHAIN in /srv/ca; hand out /srv/server and /srv/client
       role server            serve /srv/server's chain on port 4433
       role client [ARG...]   fetch the server's page with curl, trusting only /srv/client/root.pem
       role issue ARG...      run issue.sh, and write a tar of all but the CAs' keys
       role check             fail unless every program here loads
END
}

# A chain is issued once and kept, so that a running server stays valid when the CA runs again.
run_ca() {
    local folder=/srv/ca/${1//\//+}
    # A stateful CA's log must outlast this container, as its keys do.
    export XDG_STATE_HOME=/srv/ca/.logs
    [[ -d $folder ]] || "$ISSUE" --name "$NAME" --name localhost -- "$1" "$folder"
    cp --preserve=mode "$folder"/{chain.pem,server.key} /srv/server
    cp "$folder/root.pem" /srv/client
    echo "the server has a chain of $1"
}

run_server() {
    local options=(-cert /srv/server/chain.pem -key /srv/server/server.key)
    # s_server reads only the leaf from -cert.
    sed '1,/END CERTIFICATE/d' /srv/server/chain.pem >/tmp/intermediates.pem
    [[ ! -s /tmp/intermediates.pem ]] || options+=(-cert_chain /tmp/intermediates.pem)
    exec openssl s_server -accept "$PORT" -tls1_3 -www "${options[@]}"
}

run_client() {
    exec curl --silent --show-error --retry 10 --retry-delay 1 --retry-connrefused \
        --cacert /srv/client/root.pem --capath /srv/client --output /dev/null \
        --write-out 'HTTP %{response_code} from %{url}, verify result %{ssl_verify_result}\n' \
        "$@" "https://$NAME:$PORT/"
}

run_issue() {
    local folder
    folder=$(mktemp -d)/chain
    "$ISSUE" "$@" "$folder" >&2
    tar -c -C "$folder" --exclude=root.key --exclude='intermediate-*.key' .
}

# ldd reports a missing library, or a C library that is too old, only in its output.
run_check() {
    local libraries
    libraries=$(ldd /opt/crosstls/{bin/crosstls-*,modules/*,openssl/bin/*} /usr/bin/curl 2>&1)
    if grep 'not found' <<<"$libraries"; then
        exit 1
    fi
    openssl genpkey -algorithm CROSSrsdpg128fast -out /dev/null
}

case ${1-} in
ca) run_ca "${2:?name a chain, such as CROSSrsdp128balanced}" ;;
server | client | issue | check) "run_$1" "${@:2}" ;;
-h | --help) usage ;;
*) usage >&2 && exit 2 ;;
esac
