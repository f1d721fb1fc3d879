# shellcheck shell=bash
# C sources that come inside a crate. Source this after common.sh.

# unpack_crate TREE NAME VERSION SHA256 FOLDER: puts the content of the crate's FOLDER into TREE.
# It leaves cargo's files in the working directory.
unpack_crate() {
    local tree=$1 name=$2 version=$3 sha256=$4 folder=$5 crate
    cat >Cargo.toml <<TOML
[package]
name = "fetch"
version = "0.0.0"
[lib]
path = "unused.rs"
[dependencies]
$name = { version = "=${version%+*}", default-features = false }
[workspace]
TOML
    # cargo has its own OpenSSL, which has no use for the provider that build/env.sh names.
    env -u OPENSSL_CONF cargo fetch
    for crate in "${CARGO_HOME:-$HOME/.cargo}"/registry/cache/*/"$name-$version.crate"; do
        if [[ -f $crate && $(sha256_of "$crate") == "$sha256" ]]; then
            tar -xzf "$crate" -C "$tree" --no-same-owner --strip-components=2 "$name-$version/$folder"
            return
        fi
    done
    die "cargo fetched no $name-$version.crate with SHA-256 $sha256"
}
