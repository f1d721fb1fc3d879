#!/usr/bin/env bash
# Issues a certificate chain into a new folder, which appears complete and verified or not at all.
set -euo pipefail

usage() {
    cat <<'END'
Usage: issue.sh [OPTION]... CHAIN FOLDER

CHAIN is one algorithm for every level, or one per level from the root down:
  CROSSrsdp128balanced    SLH-DSA-SHA2-128s/ML-DSA-65/ECDSA-P256    RSA-4096/Ed25519
An algorithm is RSA-BITS, RSA-PSS-BITS, ECDSA-P256, ECDSA-P384, ECDSA-P521, or a name from
`openssl list -signature-algorithms`. A CA, but no leaf, may be stateful, with its parameters:
  HSS-H10W4-H5W8/HSS-H10W4/ML-DSA-44    XMSSMT-SHA2_20_2_256/XMSS-SHA2_10_256/Ed25519

  --name NAME        a host name or IP address of the server; may be repeated (default: localhost)
  --intermediates N  0 to 8 intermediate CAs (default: 1, or as many as CHAIN names)
  --client ALGORITHM also issue a client certificate, from the CA that issues the server's
  --pad BYTES        add that many random bytes to the server certificate, in an extension
  --days N           how long the certificates last (default: 365)
  --profile PROFILE  bare (the default), webpki, raw-key, mtc or mtc-landmark
  --like FILE        copy the depth, names, extensions and number of SCTs of this PEM chain
  --ocsp             also sign an OCSP response for the server to staple

FOLDER must be new or empty. It receives:
  root.pem root.key                      the trust anchor
  intermediate-N.pem intermediate-N.key  counted from the root down
  server.pem server.key chain.pem        chain.pem is server.pem and then its intermediates
  client.pem client.key client-chain.pem with --client
  trust.pem                              with a profile or --like: all that a client must trust
  ocsp.der                               with --ocsp
Stateful keys record their spent indexes in FOLDER.state, which must be new, and in a log in your
state directory. Both stay where they are when FOLDER is moved or copied. With --throwaway, neither
is kept, so those keys never sign again.

OPENSSL names the openssl program (default: the one on PATH). The last three options, and stateful
CAs, also need crosstls-certify on PATH.
END
}

profiles=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/profiles.cnf
openssl=${OPENSSL:-openssl}
# Under the enterprise number that is set aside for examples, so no software gives it a meaning.
padding_oid=1.3.6.1.4.1.32473.1
names=() intermediates='' client='' pad=0 days=365 operands=() levels=()
profile='' like='' outline='' ocsp=false throwaway=false scts=0 states=''
declare -A stateful=() # The engine's name for each stateful algorithm that was typed.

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
        --ocsp) ocsp=true ;;
        --throwaway) throwaway=true ;;
        --name | --intermediates | --client | --pad | --days | --profile | --like)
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
    [[ -z $like || -z $profile$intermediates${names[*]} ]] ||
        fail "--like gives the profile, depth and names; leave out their options" 2
    ((${#names[@]})) || names=(DNS:localhost)
    : "${profile:=bare}"
    [[ $ocsp == false || $profile =~ ^(bare|webpki)$ ]] ||
        fail "the profile $profile has no OCSP response" 2
    [[ $profile != webpki ]] || scts=2
}

set_option() {
    case $1 in
    --name) names+=("$(alternative_name "$2")") ;;
    --intermediates) intermediates=$(whole_number "$1" "$2" 0 8) ;;
    --client) client=$2 ;;
    --pad) pad=$(whole_number "$1" "$2" 0 8000000) ;;
    --days) days=$(whole_number "$1" "$2" 1 36500) ;;
    --like) like=$2 ;;
    --profile)
        [[ $2 =~ ^(bare|webpki|raw-key|mtc|mtc-landmark)$ ]] ||
            fail "--profile takes bare, webpki, raw-key, mtc or mtc-landmark, not '$2'" 2
        profile=$2
        ;;
    esac
}

# The file is read once, since it may be a pipe.
read_outline() {
    outline=$(crosstls-certify outline "$like" 2>&1) || fail "$outline" 2
    intermediates=$(($(sed -n 's/^levels: //p' <<<"$outline") - 2))
    scts=$(sed -n 's/^scts: //p' <<<"$outline")
}

# Fills `levels` with one algorithm per certificate, root first.
parse_chain() {
    local given i chain asker="--intermediates asks for"
    [[ -z $like ]] || asker="'$like' has"
    # The slashes of H10/W4 and SHA2_20/2_256 part no levels.
    chain=$(sed -zE 's,(h[0-9]+)/(w[0-9]),\1_\2,gI; s,(_[0-9]{2})/([0-9]+_),\1_\2,g' <<<"$1")
    [[ $chain =~ ^[^/[:cntrl:]]+(/[^/[:cntrl:]]+){0,9}$ ]] ||
        fail "cannot read the chain '$1'; write ALGORITHM or ROOT/INTERMEDIATE/LEAF" 2
    IFS=/ read -ra given <<<"$chain"
    ((${#given[@]} > 1)) || given=("$chain" "$chain" "$chain")
    local named=$((${#given[@]} - 2))
    : "${intermediates:=$named}"
    ((named == 1 || named == intermediates)) ||
        fail "'$1' names $named intermediates, but $asker $intermediates" 2
    levels=("${given[0]}")
    for ((i = 1; i <= intermediates; i++)); do
        levels+=("${given[named == 1 ? 1 : i]}")
    done
    levels+=("${given[-1]}")
}

# Before any key is made, since a stateful one can take hours.
find_stateful_sets() {
    local typed answer
    command -v crosstls-certify >/dev/null || return 0
    for typed in "${levels[@]}" ${client:+"$client"}; do
        if answer=$(crosstls-certify stateful "$typed" 2>/dev/null); then
            stateful[$typed]=$answer
        elif ! "$openssl" list -signature-algorithms -select "$typed" 2>/dev/null | grep -q @; then
            fail "cannot read the parameters of '$typed': $(crosstls-certify stateful "$typed" 2>&1)" 2
        fi
    done
    for typed in "${levels[-1]}" ${client:+"$client"}; do
        [[ -z ${stateful[$typed]-} ]] || fail "'$typed' can only be a CA: it is stateful, so each \
handshake would use up an index of the key. Write a chain such as '$typed/$typed/ML-DSA-44'" 2
    done
}

# States lie beside the folder, since a key names its state by a path that the last rename must not
# change. So, too, every copy of the folder draws its indexes from the one record.
make_room_for_states() {
    local refusal
    [[ -z $states ]] || return 0
    refusal=$(mkdir -m 700 -- "$folder.state" 2>&1) || fail "cannot create '$folder.state': \
${refusal##*: }. An earlier chain's keys may need it; name a new folder"
    states=$folder.state
    # There, not even kill -9 leaves a log in the user's own directory.
    [[ $throwaway == false ]] || export XDG_STATE_HOME=$states
}

# remove_logs KEY...
remove_logs() {
    local key log
    [[ -n $states ]] || return 0
    for key; do
        log=$("$openssl" pkey -in "$key" -text_pub -noout 2>/dev/null </dev/null |
            sed -n 's/^log: //p') || continue
        [[ -z $log ]] || rm -f -- "$log"
    done
}

remove_states() {
    remove_logs "$work"/*.key
    [[ -z $states ]] || rm -rf -- "$states"
    states=''
}

# Once the keys are in place, their states must stay.
clean_up() {
    [[ ! -d $work ]] || remove_states
    rm -rf -- "$staging"
}

# Runs openssl quietly; if it fails, says what for and shows what it printed.
attempt() {
    local output
    output=$("$openssl" "${@:2}" 2>&1 </dev/null) || fail "$1"$'\n'"$output"
}

# produce FILE FAILURE STEP OPERAND...: FILE may be among the operands.
produce() {
    local output
    output=$(cd -- "$work" && crosstls-certify "${@:3}" 2>&1 >.produced) || fail "$2: $output"
    mv -- "$work/.produced" "$work/$1"
}

# generate_key STEM ALGORITHM
generate_key() {
    local options set=${stateful[$2]-} doubt="Is it in \`openssl list -signature-algorithms\`"
    if [[ ${2,,} =~ ^(rsa|rsa-?pss)[-_:]?([0-9]{3,5})?$ ]]; then
        options=(-algorithm RSA -pkeyopt "rsa_keygen_bits:${BASH_REMATCH[2]:-2048}")
        [[ ${BASH_REMATCH[1]} == rsa ]] || options[1]=RSA-PSS
    elif [[ ${2,,} =~ ^(ecdsa[-_:]?|ec[-_:]?)?(p-?|secp|prime)(256|384|521)(r1|v1)?$ ]]; then
        options=(-algorithm EC -pkeyopt "ec_paramgen_curve:P-${BASH_REMATCH[3]}")
    elif [[ -n $set ]]; then
        make_room_for_states
        options=(-algorithm "${set%%-*}" -pkeyopt "state:$states/$1.state")
        options+=(-pkeyopt "new-key-file:$folder/$1.key")
        [[ $set != *-* ]] || options+=(-pkeyopt "parameters:$set")
    else
        options=(-algorithm "$2")
        command -v crosstls-certify >/dev/null ||
            doubt="A stateful key needs crosstls-certify on PATH. $doubt"
    fi
    install -m 600 /dev/null "$work/$1.key"
    attempt "cannot make a key for '$2'. $doubt, and is its provider loaded?" \
        genpkey "${options[@]}" -out "$work/$1.key"
}

# copy_certificate STEM ISSUER
copy_certificate() {
    local place=0 padding=0
    case $1 in
    root) place=$((intermediates + 1)) ;;
    intermediate-*) place=$((intermediates + 1 - ${1#*-})) ;;
    server) padding=$pad ;;
    esac
    produce "$1.pem" "cannot copy the $1 certificate" \
        copy /dev/stdin "$place" "$1.key" "$2.key" "$days" "$padding" <<<"$outline"
}

# real_subject STEM: a name as long as those in the WebPKI.
real_subject() {
    local host=${names[0]#*:}
    case $1 in
    root) echo "/C=US/O=Example Trust Services/CN=Example Root R1" ;;
    intermediate-*) echo "/C=US/O=Example Trust Services/CN=Example TLS CA ${1#*-}" ;;
    server) echo "/CN=${host:0:64}" ;;
    esac
}

# certify STEM ISSUER SECTION [EXTENSION]...
certify() {
    local stem=$1 issuer=$2 section=$3 subject="/CN=crosstls $1" signer
    if [[ -n $like && $stem != client ]]; then
        copy_certificate "$stem" "$issuer"
        return
    elif [[ $profile != bare && $stem != client ]]; then
        section=webpki_$section subject=$(real_subject "$stem")
    fi
    { cat -- "$profiles" && printf '%s\n' "[$section]" "${@:4}"; } >"$work/extensions"
    if [[ $stem == "$issuer" ]]; then
        signer=(-key "$work/$stem.key")
    else
        attempt "cannot read the $stem key" pkey -in "$work/$stem.key" -pubout -out "$work/public"
        signer=(-force_pubkey "$work/public" -CA "$work/$issuer.pem" -CAkey "$work/$issuer.key")
    fi
    attempt "cannot sign the $stem certificate with the $issuer key:" \
        x509 -new -subj "$subject" "${signer[@]}" -days "$days" \
        -extfile "$work/extensions" -extensions "$section" -out "$work/$stem.pem"
    rm -f -- "$work/extensions" "$work/public"
}

# trust_key STEM
trust_key() {
    "$openssl" pkey -in "$work/$1.key" -pubout >>"$work/trust.pem" || fail "cannot read the $1 key"
}

# witnessed FAILURE COUNT STEP OPERAND...: has COUNT new logs or cosigners sign for the server.
# They have the algorithm of its CA, and sign nothing else, so their keys are not kept.
witnessed() {
    local i keys=()
    for ((i = 1; i <= $2; i++)); do
        generate_key "witness-$i" "${levels[-2]}"
        trust_key "witness-$i"
        keys+=("witness-$i.key")
    done
    produce server.pem "$1" "${@:3}" "${keys[@]}"
    remove_logs "$work"/witness-*.key
    rm -f -- "$work"/witness-*.key ${states:+"$states"/witness-*}
}

# issue_leaf server|client ALGORITHM CHAIN_FILE [EXTENSION]...
issue_leaf() {
    local i strict=(-x509_strict)
    # A copy is as strict as its model.
    [[ -z $like ]] || strict=()
    generate_key "$1" "$2"
    # A CA's key shows that it can sign by signing; a leaf's has to be tried.
    attempt "'$2' cannot sign, so it cannot be the $1's algorithm:" \
        x509 -new -subj /CN=trial -key "$work/$1.key" -extfile /dev/null -noout
    certify "$1" "$issuer" "$1" "${@:4}"
    [[ $1 == client ]] || ((scts == 0)) ||
        witnessed "cannot embed $scts SCTs of ${levels[-2]}" "$scts" \
            timestamp server.pem "$issuer.pem" "$issuer.key"
    cp -- "$work/$1.pem" "$work/$3"
    for ((i = intermediates; i >= 1; i--)); do
        cat -- "$work/intermediate-$i.pem" >>"$work/$3"
    done
    attempt "the $1 chain does not verify:" verify "${strict[@]}" -check_ss_sig -purpose "ssl$1" \
        -trusted "$work/root.pem" -untrusted "$work/$3" "$work/$1.pem"
}

# These profiles send no intermediates.
replace_chain() {
    case $profile in
    raw-key) trust_key server ;;
    mtc) witnessed "cannot cosign with ${levels[-2]}" 2 merkle server.pem ;;
    mtc-landmark)
        witnessed "cannot make a landmark" 0 merkle server.pem
        sed '1,/END CERTIFICATE/d' "$work/server.pem" >>"$work/trust.pem"
        sed -i '/END CERTIFICATE/q' "$work/server.pem"
        ;;
    *) return 0 ;;
    esac
    cp -- "$work/server.pem" "$work/chain.pem"
}

issue_all() {
    local issuer=root i
    generate_key root "${levels[0]}"
    certify root root root
    [[ $profile$like == bare ]] || cp -- "$work/root.pem" "$work/trust.pem"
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
    [[ $ocsp == false ]] || produce ocsp.der "cannot staple an OCSP response of ${levels[-2]}" \
        staple server.pem "$issuer.pem" "$issuer.key"
    replace_chain
}

parse_arguments "$@"
[[ $profile$like$ocsp == barefalse ]] || command -v crosstls-certify >/dev/null ||
    fail "cannot find crosstls-certify; run \`make build\`, and then \`. build/env.sh\`"
[[ -z $like ]] || read_outline
parse_chain "${operands[0]}"
find_stateful_sets
command -v -- "$openssl" >/dev/null || fail "cannot find '$openssl'; put it on PATH or set OPENSSL"

folder=$(realpath -m -- "${operands[1]}")
if [[ -e $folder ]] && ! [[ -d $folder && -z $(ls -A -- "$folder") ]]; then
    fail "'${operands[1]}' already exists, and keys are never overwritten; name a new folder"
fi
[[ ! $folder -ef . ]] || fail "cannot replace the current folder; name a new one inside it"
parent=$(dirname -- "$folder")
{ mkdir -p -- "$parent" && staging=$(mktemp -d -- "$parent/.issuing.XXXXXX"); } 2>/dev/null ||
    fail "cannot write in '$parent'"
work=$staging/chain
trap clean_up EXIT
mkdir -- "$work"
[[ ! -d $folder ]] || chmod --reference="$folder" -- "$work"

issue_all
[[ $throwaway == false ]] || remove_states
# One rename, which fails if another run has filled the folder meanwhile.
moved=$(mv -T -- "$work" "$folder" 2>&1) || fail "cannot create '${operands[1]}': ${moved##*: }"
