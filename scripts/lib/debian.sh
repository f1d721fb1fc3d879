# shellcheck shell=bash
# shellcheck disable=SC2034 # read by the scripts that source this file
# Debian 13, which supplies the OpenSSL source and the containers' base.

readonly DEBIAN_SUITE=trixie
readonly DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

# Prints the Debian mirror that this system uses, or nothing.
debian_mirror() {
    have apt-get || return 0
    # shellcheck disable=SC2016 # apt expands these fields
    apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        sed -n '\#/debian/$#p' | sed -n 1p
}
