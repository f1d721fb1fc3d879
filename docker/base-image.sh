#!/usr/bin/env bash
# Usage: base-image.sh [--no-pull]
# Prints the name of the base image: CROSSTLS_BASE_IMAGE, or else Debian 13. If Docker neither has
# that nor can pull it, mmdebstrap makes one from the system's Debian mirror.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/../scripts/lib/common.sh"
# shellcheck source=scripts/lib/debian.sh
source "$SOURCE_DIR/scripts/lib/debian.sh"

readonly PULLED=debian:13-slim MADE=crosstls-base:13
readonly LOCAL_CAS=/usr/local/share/ca-certificates

is_present() {
    docker image inspect "$1" >/dev/null 2>&1
}

make_base() {
    local mirror options=(--variant=minbase --include=ca-certificates "--keyring=$DEBIAN_KEYRING")
    "$SOURCE_DIR/scripts/prerequisites.sh" base_image
    say "making $MADE with mmdebstrap"
    # The image trusts the CAs that were added to the host, so downloads work behind the same proxy.
    if [[ -d $LOCAL_CAS ]]; then
        # shellcheck disable=SC2016 # mmdebstrap passes the new root as $1
        options+=(--customize-hook="sync-in $LOCAL_CAS $LOCAL_CAS"
            --customize-hook='chroot "$1" update-ca-certificates')
    fi
    mirror=$(debian_mirror)
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mmdebstrap "${options[@]}" "$DEBIAN_SUITE" "$work/root.tar" ${mirror:+"$mirror"}
    docker import --change 'CMD ["bash"]' "$work/root.tar" "$MADE"
}

[[ $* == "" || $* == --no-pull ]] || die "usage: base-image.sh [--no-pull]"
if [[ -n ${CROSSTLS_BASE_IMAGE:-} ]]; then
    echo "$CROSSTLS_BASE_IMAGE"
elif is_present "$PULLED"; then
    echo "$PULLED"
elif is_present "$MADE"; then
    echo "$MADE"
elif [[ $* != --no-pull ]] && docker pull --quiet "$PULLED" >&2; then
    echo "$PULLED"
else
    make_base >&2
    echo "$MADE"
fi
