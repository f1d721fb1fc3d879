#!/usr/bin/env bash
# Usage: pair.sh NAME IMAGE [OPTION OF docker run]...
# Starts the containers NAME-server and NAME-client on a network of their own, and prints `ready`
# and their addresses. Removes all three when its input ends, so a killed caller leaves nothing.
set -euo pipefail

readonly NAME=$1 IMAGE=$2
shift 2

remove() {
    docker rm --force "$NAME-server" "$NAME-client" || true
    docker network rm "$NAME" || true
} >/dev/null 2>&1
trap remove EXIT
trap '' HUP INT PIPE

# The largest MTU, so that each profile can lower it to its own.
docker network create --internal --opt com.docker.network.driver.mtu=65535 "$NAME" >/dev/null
for role in server client; do
    docker run --detach --init --name "$NAME-$role" --network "$NAME" --cap-drop ALL \
        "$@" --security-opt no-new-privileges --read-only --tmpfs /tmp:exec \
        "$IMAGE" sleep infinity >/dev/null
done
addresses=$(docker inspect --format '{{range .NetworkSettings.Networks}}{{.IPAddress}}{{end}}' \
    "$NAME-server" "$NAME-client")
printf 'ready\n%s\n' "$addresses"
read -r _ || true
