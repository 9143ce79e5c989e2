# Sourced by the other scripts, from the project's root.

# Installs whichever of the named Debian packages are missing, and says so.
install_missing() {
    [ "$(uname)" = Linux ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. If something fails, install the equivalents of: $*" >&2
        return 0
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# A linker, ALSA's headers, the X11 libraries that the window loads, and a graphics driver.
install_game_packages() {
    install_missing gcc libc6-dev pkg-config libasound2-dev \
        libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libvulkan1 mesa-vulkan-drivers "$@"
}

# Every script builds with these flags, so that Bevy is compiled only once.
cargo_with_flags() {
    cargo "$1" --release --locked --features sound "${@:2}"
}

# Puts a Rust that has the web target on the PATH: this one, or conda-forge's where rustup cannot add it.
use_web_toolchain() {
    local web=wasm32-unknown-unknown version=1.96.0
    local conda=${XDG_CACHE_HOME:-$HOME/.cache}/rebond/rust-web
    [ ! -d "$(rustc --print target-libdir --target $web)" ] || return 0
    if [ ! -x "$conda/bin/cargo" ]; then
        if ! command -v micromamba >/dev/null; then
            rustup target add $web
            return
        fi
        timeout 120 rustup target add $web && return
        micromamba create -y -q -p "$conda" -c conda-forge "rust=$version" "rust-std-$web=$version" >&2
    fi
    PATH=$conda/bin:$PATH
}

# Puts cargo-deny on the PATH. The build from conda-forge saves minutes of compiling.
use_cargo_deny() {
    local version=0.19.0
    local root=${XDG_CACHE_HOME:-$HOME/.cache}/rebond/cargo-deny-$version
    if [ ! -x "$root/bin/cargo-deny" ]; then
        if command -v micromamba >/dev/null; then
            micromamba create -y -q -p "$root" -c conda-forge "cargo-deny=$version" >&2
        else
            cargo install --locked --root "$root" "cargo-deny@$version"
        fi
    fi
    PATH=$root/bin:$PATH
}

# The tools that type-check and test the web page.
install_node_modules() {
    command -v npm >/dev/null || install_missing nodejs npm
    npm ci --prefix web --no-audit --no-fund --loglevel=error >&2
}

# Starts a private display of the given size as a background job, and makes the current folder the user's home.
start_private_desktop() {
    Xvfb -displayfd 1 -noreset -nolisten tcp -screen 0 "${1:-1280x720}x24" >display 2>/dev/null &
    timeout 30 sh -c 'until [ -s display ]; do sleep 0.1; done'
    DISPLAY=":$(cat display)"
    export DISPLAY HOME=$PWD XDG_CONFIG_HOME=$PWD XDG_DATA_HOME=$PWD NO_COLOR=1
}
