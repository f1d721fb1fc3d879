#!/usr/bin/env bash
# Usage: results.sh [NAME...]
# Takes the manual's figures again, into results/manual/NAME, and rewrites its tables. All of them
# need an idle machine for about an hour. `paper` goes to results/reference.

# shellcheck source=scripts/lib/common.sh
source "$(dirname "$0")/lib/common.sh"

readonly STUDIES=(default window merkle-trees last-byte quic composite key-exchange slh-dsa stateful carried)

# bench ARGUMENT...: primitives, by the thread's CPU clock.
bench() {
    crosstls bench "$@" --clock cpu-time --out "$new"
}

# study PLAN [OPTION...]
study() {
    crosstls run "$@" --out "$new"
}

take() {
    case $1 in
    accelerate)
        mkdir "$new"
        "$SOURCE_DIR/provider/measure/accelerate.sh" >"$new/3.5.txt"
        "$SOURCE_DIR/provider/measure/accelerate.sh" 4.1 >"$new/4.1.txt"
        ;;
    lattice) bench lattice --peers --seconds 1 ;;
    cross) bench --schemes '' --threads 2 --seconds 1 ;;
    slhdsa) bench slhdsa --threads 2 --portable --seconds 1 ;;
    lms-xmss) bench stateful LMS_SHA256_H10_W4 XMSS-SHA2_10_256 --portable --seconds 1 ;;
    bike) bench bike --portable --seconds 1 ;;
    python) crosstls bench python --seconds 0.5 --out "$new" ;;
    engines | classical) crosstls bench "$1" --out "$new" ;;
    # With their plans' own sampling, a cell or two of these is flagged.
    window) study window --min-handshakes 15 ;;
    slh-dsa | stateful) study "$1" --seconds 2.5 ;;
    mixed-chains) study mixed-chains --groups X25519MLKEM768 --seconds 2 ;;
    accuracy)
        study accuracy
        crosstls predict accuracy --against "$new" --out "$new/predicted"
        ;;
    calibration)
        study calibration
        crosstls calibrate "$new" >"$new/calibration.txt"
        ;;
    *) study "$1" ;;
    esac
}

# What `crosstls report` can make again is kept only if the manual shows it.
prune() {
    local file
    (cd "$new" && find . -type f -printf '%P\n') | while read -r file; do
        case $file in
        *.png) grep -qF "$1/$file" "$SOURCE_DIR"/{README.md,docs/results.md} ;;
        primitives.csv | predicted/r*.csv) false ;;
        run.json | *.gz | *.csv | *.txt) ;;
        *) false ;;
        esac || rm "$new/$file"
    done
    find "$new" -type d -empty -delete
}

names=("$@")
((${#names[@]} > 0)) || names=(accelerate lattice cross slhdsa lms-xmss bike python engines classical
    "${STUDIES[@]}" mixed-chains accuracy calibration paper)
CROSSTLS_QUIC=1 "$SOURCE_DIR/scripts/build.sh"
CROSSTLS_NGINX=$("$SOURCE_DIR/scripts/stock.sh")/bin/nginx
export CROSSTLS_NGINX CROSSTLS_NO_PDF=1 PATH=$BUILD_DIR/bin:$PATH
cd "$SOURCE_DIR"
for name in "${names[@]}"; do
    place=results/manual/$name new=results/new-$name
    [[ $name != paper ]] || place=results/reference
    rm -rf "$new"
    take "$name"
    prune "$place"
    rm -rf "$place"
    mkdir -p results/manual
    mv "$new" "$place"
done
"$BUILD_DIR/venv/bin/python" tests/docs/tables.py
