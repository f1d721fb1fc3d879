# shellcheck shell=bash
# shellcheck disable=SC2034 # read by the scripts that source this file
# Debian 13, which supplies sources, the netem guest's kernel and the containers' base.

readonly DEBIAN_SUITE=trixie
readonly DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

# Prints the Debian mirror that this system uses, or nothing.
debian_mirror() {
    have apt-get || return 0
    # shellcheck disable=SC2016 # apt expands these fields
    apt-get indextargets --no-release-info --format '$(REPO_URI)' |
        sed -n '\#/debian/$#p' | sed -n 1p
}

# debian_index TYPE SUITE: fetches a signed index (TYPE is deb or deb-src) into the working
# directory, for debian_apt. The system's own sources and lists are left alone.
debian_index() {
    local mirror
    mirror=$(debian_mirror)
    [[ -n $mirror && -r $DEBIAN_KEYRING ]] || return 1
    mkdir -p lists/partial cache parts
    : >status
    echo "$1 [signed-by=$DEBIAN_KEYRING] $mirror $2 main" >sources.list
    debian_apt apt-get -o Acquire::Languages=none update
}

# debian_apt PROGRAM ARGUMENT...: runs apt-get or apt-cache on that index.
debian_apt() {
    "$1" -o "Dir::Etc::SourceList=$PWD/sources.list" -o "Dir::Etc::SourceParts=$PWD/parts" \
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::State::Status=$PWD/status" \
        -o "Dir::Cache=$PWD/cache" "${@:2}"
}

# debian_release SUITE NAME VERSION SERIES: downloads NAME_VERSION.orig.tar.*, the makers' tarball.
# Once that version has left the archive, it takes the newest that starts with SERIES, for which
# only apt's check against the signed index vouches.
debian_release() {
    local name=$2 wanted=$3 series=$4 listed version
    debian_index deb-src "$1" || return 1
    listed=$(debian_apt apt-cache showsrc --only-source "$name" |
        sed -n "s/^Version: \($series\..*\)/\1/p" | sort --version-sort --reverse)
    for version in $(grep "^$wanted-" <<<"$listed") $(grep -v "^$wanted-" <<<"$listed"); do
        debian_apt apt-get source --download-only --only-source "$name=$version" && return
    done
    return 1
}

# check_release NAME VERSION SHA256: refuses a tarball of that version with another digest.
check_release() {
    local file
    for file in "$1_$2".orig.tar.*[z2]; do
        [[ ! -f $file || $(sha256_of "$file") == "$3" ]] || die "the download of $file does not have SHA-256 $3"
    done
}
