#!/usr/bin/env bash
# Runs the README's first two commands on the last commit, as an ordinary user with an empty cache,
# in a fresh Debian 13 that has the README's packages and nothing else.
set -euo pipefail
cd "$(dirname "$0")/.."

install=$(sed -n 's/^sudo \(apt-get install .*\)/\1/p' README.md)
commands=$(awk '/^```/ { fences++; next } fences == 1' README.md)
[[ -n $install && $commands == *"make bench-tls"*"make test"* ]] || {
    echo "the README no longer starts with its packages and its two commands" >&2
    exit 1
}
base=$(docker/base-image.sh --no-pull) # CI reaches no container registry

# The options give back what any user of a real system has: namespaces, and their own sysctls.
# The host's network and pip settings lead to the same mirrors.
pip_settings=()
[[ ! -f /etc/pip.conf ]] || pip_settings=(--volume /etc/pip.conf:/etc/pip.conf:ro)
git bundle create --quiet - HEAD |
    docker run --rm --interactive --init --network host "${pip_settings[@]}" \
        --security-opt seccomp=unconfined --security-opt apparmor=unconfined \
        --security-opt systempaths=unconfined \
        --env "COMMANDS=$commands" --env DEBIAN_FRONTEND=noninteractive "$base" bash -euc "
            cat >/tmp/crosstls.bundle
            apt-get -qq update
            $install --yes --no-install-recommends >/dev/null
            useradd --create-home user
            su --login --whitelist-environment=COMMANDS user --command '
                git -c advice.detachedHead=false clone --quiet /tmp/crosstls.bundle crosstls &&
                    cd crosstls && bash -exc \"\$COMMANDS\"'"
