#!/usr/bin/env bash
# Issues a certificate chain into a new folder, which appears complete and verified or not at all.
set -euo pipefail

usage() {
    cat <<'END'
Usage: issue.sh [OPTION]... CHAIN FOLDER

CHAIN is one algorithm for every level, or one per level from the root down:
  CROSSrsdp128balanced    SLH-DSA-SHA2-128s/ML-DSA-65/ECDSA-P256    RSA-4096/Ed25519
An algorithm is RSA-BITS, RSA-PSS-BITS, ECDSA-P256, ECDSA-P384, ECDSA-P521, or a name from
`openssl list -signature-algorithms`.

  --name NAME        a host name or IP address of the server; may be repeated (default: localhost)
  --intermediates N  0 to 8 intermediate CAs (default: 1, or as many as CHAIN names)
  --client ALGORITHM also issue a client certificate, from the CA that issues the server's
  --pad BYTES        add that many random bytes to the server certificate, in an extension
  --days N           how long the certificates last (default: 365)

FOLDER must be new or empty. It receives:
  root.pem root.key                      the trust anchor
  intermediate-N.pem intermediate-N.key  counted from the root down
  server.pem server.key chain.pem        chain.pem is server.pem and then its intermediates
  client.pem client.key client-chain.pem with --client

OPENSSL names the openssl program (default: the one on PATH).
END
}

profiles=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/profiles.cnf
openssl=${OPENSSL:-openssl}
# Under the enterprise number that is set aside for examples, so no software gives it a meaning.
padding_oid=1.3.6.1.4.1.32473.1
names=() intermediates='' client='' pad=0 days=365 operands=() levels=()

fail() {
    printf 'issue.sh: %s\n' "$1" >&2
    exit "${2:-1}"
}

# whole_number OPTION VALUE LOW HIGH
whole_number() {
    if ! [[ $2 =~ ^[0-9]{1,9}$ ]] || ((10#$2 < $3 || 10#$2 > $4)); then
        fail "$1 takes a whole number from $3 to $4, not '$2'" 2
    fi
    echo $((10#$2))
}

# Only what passes here reaches the extension file, where a comma or a newline would be syntax.
alternative_name() {
    local label='[A-Za-z0-9_]([A-Za-z0-9_-]{0,61}[A-Za-z0-9])?'
    if [[ $1 =~ ^[0-9]+(\.[0-9]+){3}$ || $1 =~ ^[0-9A-Fa-f]*:[0-9A-Fa-f:.]+$ ]]; then
        echo "IP:$1"
    elif [[ $1 =~ ^(\*\.)?($label\.)*$label$ ]] && ((${#1} <= 253)); then
        echo "DNS:$1"
    else
        fail "--name takes an ASCII host name or an IP address, not '$1'" 2
    fi
}

parse_arguments() {
    while (($#)); do
        case $1 in
        -h | --help) usage && exit ;;
        --) operands+=("${@:2}") && break ;;
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" && continue ;;
        --name | --intermediates | --client | --pad | --days)
            [[ -n ${2-} ]] || fail "$1 needs a value" 2
            set_option "$1" "$2"
            shift
            ;;
        -*) fail "unknown option '$1'; see --help" 2 ;;
        *) operands+=("$1") ;;
        esac
        shift
    done
    [[ ${#operands[@]} == 2 && -n ${operands[1]} ]] || fail "give a CHAIN and a FOLDER; see --help" 2
    ((${#names[@]})) || names=(DNS:localhost)
}

set_option() {
    case $1 in
    --name) names+=("$(alternative_name "$2")") ;;
    --intermediates) intermediates=$(whole_number "$1" "$2" 0 8) ;;
    --client) client=$2 ;;
    --pad) pad=$(whole_number "$1" "$2" 0 8000000) ;;
    --days) days=$(whole_number "$1" "$2" 1 36500) ;;
    esac
}

# Fills `levels` with one algorithm per certificate, root first.
parse_chain() {
    local given i
    [[ $1 =~ ^[^/[:cntrl:]]+(/[^/[:cntrl:]]+){0,9}$ ]] ||
        fail "cannot read the chain '$1'; write ALGORITHM or ROOT/INTERMEDIATE/LEAF" 2
    IFS=/ read -ra given <<<"$1"
    ((${#given[@]} > 1)) || given=("$1" "$1" "$1")
    local named=$((${#given[@]} - 2))
    : "${intermediates:=$named}"
    ((named == 1 || named == intermediates)) ||
        fail "'$1' names $named intermediates, but --intermediates asks for $intermediates" 2
    levels=("${given[0]}")
    for ((i = 1; i <= intermediates; i++)); do
        levels+=("${given[named == 1 ? 1 : i]}")
    done
    levels+=("${given[-1]}")
}

# Runs openssl quietly; if it fails, says what for and shows what it printed.
attempt() {
    local output
    output=$("$openssl" "${@:2}" 2>&1 </dev/null) || fail "$1"$'\n'"$output"
}

# generate_key STEM ALGORITHM
generate_key() {
    local options
    if [[ ${2,,} =~ ^(rsa|rsa-?pss)[-_:]?([0-9]{3,5})?$ ]]; then
        options=(-algorithm RSA -pkeyopt "rsa_keygen_bits:${BASH_REMATCH[2]:-2048}")
        [[ ${BASH_REMATCH[1]} == rsa ]] || options[1]=RSA-PSS
    elif [[ ${2,,} =~ ^(ecdsa[-_:]?|ec[-_:]?)?(p-?|secp|prime)(256|384|521)(r1|v1)?$ ]]; then
        options=(-algorithm EC -pkeyopt "ec_paramgen_curve:P-${BASH_REMATCH[3]}")
    else
        options=(-algorithm "$2")
    fi
    install -m 600 /dev/null "$work/$1.key"
    attempt "cannot make a key for '$2'. Is it in \`openssl list -signature-algorithms\`, and is \
its provider loaded?" genpkey "${options[@]}" -out "$work/$1.key"
}

# certify STEM ISSUER PROFILE [EXTENSION]...
certify() {
    local stem=$1 issuer=$2 profile=$3 signer
    { cat -- "$profiles" && printf '%s\n' "[$profile]" "${@:4}"; } >"$work/extensions"
    if [[ $stem == "$issuer" ]]; then
        signer=(-key "$work/$stem.key")
    else
        attempt "cannot read the $stem key" pkey -in "$work/$stem.key" -pubout -out "$work/public"
        signer=(-force_pubkey "$work/public" -CA "$work/$issuer.pem" -CAkey "$work/$issuer.key")
    fi
    attempt "cannot sign the $stem certificate with the $issuer key:" \
        x509 -new -subj "/CN=crosstls $stem" "${signer[@]}" -days "$days" \
        -extfile "$work/extensions" -extensions "$profile" -out "$work/$stem.pem"
    rm -f -- "$work/extensions" "$work/public"
}

# issue_leaf server|client ALGORITHM CHAIN_FILE [EXTENSION]...
issue_leaf() {
    local i
    generate_key "$1" "$2"
    # A CA's key shows that it can sign by signing; a leaf's has to be tried.
    attempt "'$2' cannot sign, so it cannot be the $1's algorithm:" \
        x509 -new -subj /CN=trial -key "$work/$1.key" -noout
    certify "$1" "$issuer" "$1" "${@:4}"
    cp -- "$work/$1.pem" "$work/$3"
    for ((i = intermediates; i >= 1; i--)); do
        cat -- "$work/intermediate-$i.pem" >>"$work/$3"
    done
    attempt "the $1 chain does not verify:" verify -x509_strict -check_ss_sig -purpose "ssl$1" \
        -trusted "$work/root.pem" -untrusted "$work/$3" "$work/$1.pem"
}

issue_all() {
    local issuer=root i
    generate_key root "${levels[0]}"
    certify root root root
    for ((i = 1; i <= intermediates; i++)); do
        generate_key "intermediate-$i" "${levels[i]}"
        certify "intermediate-$i" "$issuer" intermediate \
            "basicConstraints = critical, CA:TRUE, pathlen:$((intermediates - i))"
        issuer=intermediate-$i
    done
    local extensions=("subjectAltName = $(IFS=, && echo "${names[*]}")")
    # Random, so that certificate compression cannot take the padding out again.
    ((pad == 0)) ||
        extensions+=("$padding_oid = ASN1:FORMAT:HEX,OCTETSTRING:$("$openssl" rand -hex "$pad")")
    issue_leaf server "${levels[-1]}" chain.pem "${extensions[@]}"
    [[ -z $client ]] || issue_leaf client "$client" client-chain.pem
}

parse_arguments "$@"
parse_chain "${operands[0]}"
command -v -- "$openssl" >/dev/null || fail "cannot find '$openssl'; put it on PATH or set OPENSSL"

folder=$(realpath -m -- "${operands[1]}")
if [[ -e $folder ]] && ! [[ -d $folder && -z $(ls -A -- "$folder") ]]; then
    fail "'${operands[1]}' already exists, and keys are never overwritten; name a new folder"
fi
[[ ! $folder -ef . ]] || fail "cannot replace the current folder; name a new one inside it"
parent=$(dirname -- "$folder")
{ mkdir -p -- "$parent" && staging=$(mktemp -d -- "$parent/.issuing.XXXXXX"); } 2>/dev/null ||
    fail "cannot write in '$parent'"
trap 'rm -rf -- "$staging"' EXIT
work=$staging/chain
mkdir -- "$work"
[[ ! -d $folder ]] || chmod --reference="$folder" -- "$work"

issue_all
# One rename, which fails if another run has filled the folder meanwhile.
moved=$(mv -T -- "$work" "$folder" 2>&1) || fail "cannot create '${operands[1]}': ${moved##*: }"
