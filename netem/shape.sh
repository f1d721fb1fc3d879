#!/usr/bin/env bash
# Shapes one end of a link. It rewrites the device's addresses and routes, so it belongs in a
# network namespace or a container made for the link, and it accepts only a veth device.
set -euo pipefail
export LC_ALL=C PATH=$PATH:/usr/sbin:/sbin

usage() {
    cat <<'END'
Usage: shape.sh detect DEVICE
       shape.sh MODE DEVICE PEER_ADDRESS [OPTION VALUE]...

detect prints what this kernel allows: netem or delayline. Then run a MODE at each end:
  netem      at both ends: each shapes what it sends
  delayline  at one end: shapes both directions, prints "ready", and runs until it is killed
  plain      at the other end: sets only the MTU and TCP's options

  --delay MS   --jitter MS   --loss PERCENT   --rate BITS_PER_SECOND (0 is unlimited)
  --mtu BYTES  --initial-window SEGMENTS      --congestion-control NAME
  --seed N     for the delay line's jitter and loss
END
}

readonly UNLIMITED=1000000000000 ETHERNET_HEADER=14
delay=0 jitter=0 loss=0 rate=0 mtu=1500 initial_window=10 congestion_control=cubic seed=0

fail() {
    printf 'shape.sh: %s\n' "$1" >&2
    exit "${2:-1}"
}

parse_options() {
    local name
    while (($#)); do
        case $1 in
        --delay | --jitter | --loss | --rate | --mtu | --initial-window | --seed)
            [[ ${2-} =~ ^[0-9]+(\.[0-9]+)?$ ]] || fail "$1 takes a plain number, not '${2-}'" 2
            ;;
        --congestion-control) [[ -n ${2-} ]] || fail "$1 needs a name" 2 ;;
        *) fail "unknown option '$1'; see --help" 2 ;;
        esac
        name=${1#--}
        printf -v "${name//-/_}" %s "$2"
        shift 2
    done
}

check_device() {
    command -v ip >/dev/null || fail "cannot find 'ip'; install iproute2"
    [[ $(ip -d -o link show dev "$device" 2>&1) == *" veth "* ]] ||
        fail "'$device' is not a veth device; run this in a namespace or container of its own"
    ip link set dev "$device" up 2>/dev/null ||
        fail "shaping a link needs the NET_ADMIN capability (--cap-add NET_ADMIN)"
}

# netem comes before the device, and would delay or lose a burst as a whole. A token bucket that
# holds one frame cuts the burst up first, and at this rate does nothing else.
add_netem() {
    tc qdisc replace dev "$device" root handle 1: tbf rate "${UNLIMITED}bit" \
        burst $((mtu + ETHERNET_HEADER)) limit $((mtu + ETHERNET_HEADER)) &&
        tc qdisc replace dev "$device" parent 1:1 netem "$@"
}

detect() {
    local found=netem
    add_netem delay 1ms 1ms distribution normal 2>/dev/null || found=delayline
    tc qdisc del dev "$device" root 2>/dev/null || true
    echo $found
}

# Each end derives the other's hardware address, so no ARP exchange can be late or lost.
hardware_address() {
    local octets
    IFS=. read -ra octets <<<"${1%/*}"
    printf '02:63:%02x:%02x:%02x:%02x' "${octets[@]}"
}

# prepare_end DEVICE: makes it the one that TCP sends on.
prepare_end() {
    ip link set dev "$1" address "$(hardware_address "$address")" mtu "$mtu" up
    # TCP goes on queueing whole bursts (GSO), as it does on any server: they take far less of the
    # send buffer than single packets. They are cut up at the device, as a network card would.
    crosstls-segment "$1"
    ip neighbour replace "$peer" lladdr "$(hardware_address "$peer")" dev "$1" nud permanent
    # Locked metrics keep one connection from teaching the next. Unlike the sysctls, a route can be
    # set in any container, and accepts a congestion control that is not on the host's allowed list.
    local route=(route replace "$peer" dev "$1" initcwnd "$initial_window"
        rtt lock 0 rttvar lock 0 ssthresh lock 0 reordering lock 3)
    ip "${route[@]}"
    ip "${route[@]}" congctl "$congestion_control" 2>/dev/null ||
        fail "this kernel has no congestion control '$congestion_control'; it has: \
$(</proc/sys/net/ipv4/tcp_available_congestion_control). If it is a module that is not loaded, run \
'modprobe tcp_$congestion_control' as root"
}

start_netem() {
    local options=(limit 100000 delay "${delay}ms")
    [[ ! $jitter =~ [1-9] ]] || options+=("${jitter}ms" distribution normal)
    [[ ! $loss =~ [1-9] ]] || options+=(loss random "$loss%")
    # Only with a rate does netem keep jittered packets in order, as a real path does.
    [[ $rate =~ [1-9] ]] || rate=$UNLIMITED
    add_netem "${options[@]}" rate "${rate}bit"
}

# The address moves to a new veth pair, and the delay line joins that pair to the device:
#   TCP - inner0 = inner1 - delay line - DEVICE = peer
start_delayline() {
    ip link add name inner0 type veth peer name inner1
    ip address flush dev "$device"
    ip link set dev "$device" mtu "$mtu" arp off
    ip link set dev inner1 mtu "$mtu" arp off up
    ip address add "$address" dev inner0
    prepare_end inner0
    exec crosstls-delayline --delay "$delay" --jitter "$jitter" --loss "$loss" --rate "$rate" \
        --seed "$seed" inner1 "$device"
}

mode=${1-} device=${2-} peer=${3-}
case $mode in
-h | --help) usage && exit ;;
detect) check_device && detect && exit ;;
netem | delayline | plain) ;;
*) fail "the first argument is detect, netem, delayline or plain; see --help" 2 ;;
esac
[[ $peer =~ ^[0-9]+(\.[0-9]+){3}$ ]] || fail "PEER_ADDRESS is an IPv4 address, not '$peer'" 2
parse_options "${@:4}"
check_device
read -r _ _ _ address _ < <(ip -4 -o address show dev "$device") ||
    fail "'$device' has no IPv4 address"

[[ $mode != delayline ]] || start_delayline
prepare_end "$device"
[[ $mode != netem ]] || start_netem
