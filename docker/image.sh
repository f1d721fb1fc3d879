#!/usr/bin/env bash
# Usage: image.sh [--compile]
# Brings the image `crosstls` up to date, and prints its ID. The image gets the programs of build/
# (or CROSSTLS_BUILD), so that both testbeds measure the same code. Where there are none, where they
# do not run on the base image, or with --compile, everything is compiled inside the image.

# shellcheck source=scripts/lib/cache.sh
source "$(dirname "$0")/../scripts/lib/cache.sh"

readonly LOG=$CACHE_DIR/docker-image.log DOCKERFILE=$SOURCE_DIR/docker/Dockerfile

build() {
    docker build --force-rm "$@" 2>&1 | tee -a "$LOG" | show_progress "Docker image"
}

give_up() {
    tail -n 20 "$LOG" >&2
    die "could not build the Docker image; the whole log is $LOG"
}

# Leaves in $work the context of an image that has this host's build.
gather_host_build() {
    docker image inspect crosstls-runtime >/dev/null 2>&1 ||
        say "building the Docker image (once; log: $LOG)"
    build --build-arg "BASE_IMAGE=$base" --target runtime --tag crosstls-runtime - <"$DOCKERFILE" ||
        give_up
    "$SOURCE_DIR/docker/collect.sh" "$work/files"
    printf '%s\n' 'FROM crosstls-runtime' 'COPY files /opt/crosstls' 'RUN role check' >"$work/Dockerfile"
}

compile_inside() {
    say "$1, so the image compiles its own (once; log: $LOG)"
    build --build-arg "BASE_IMAGE=$base" --file "$DOCKERFILE" --tag crosstls "$SOURCE_DIR" || give_up
}

[[ $* == "" || $* == --compile ]] || die "usage: image.sh [--compile]"
mkdir -p "$CACHE_DIR"
exec {lock}>"$CACHE_DIR/docker-image.lock"
flock "$lock"
: >"$LOG"
base=$("$SOURCE_DIR/docker/base-image.sh")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [[ $* == --compile || ! -f $BUILD_DIR/env.sh ]]; then
    compile_inside "no programs are taken from this host"
else
    gather_host_build
    build --tag crosstls "$work" || compile_inside "this host's programs do not run on $base"
fi
docker image inspect --format '{{.Id}}' crosstls
