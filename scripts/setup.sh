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

# A linker, ALSA's headers, the X11 and Wayland libraries that the window loads, and a graphics driver.
install_game_packages() {
    install_missing gcc libc6-dev pkg-config libasound2-dev \
        libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 libwayland-client0 libvulkan1 mesa-vulkan-drivers "$@"
}

# Every script builds with these flags, so that Bevy is compiled only once.
cargo_with_flags() {
    cargo "$1" --release --locked --features sound "${@:2}"
}

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rebond

# Puts a Rust that has the named targets on the PATH: this one, or conda-forge's where rustup cannot add them.
use_rust_for() {
    local version=1.96.0 target missing=() libraries=()
    local conda=$cache/rust-$version
    for target in "$@"; do
        [ -d "$(rustc --print target-libdir --target "$target")" ] || missing+=("$target")
        [ -d "$conda/lib/rustlib/$target" ] || libraries+=("rust-std-$target=$version")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if [ ${#libraries[@]} -gt 0 ]; then
        if ! command -v micromamba >/dev/null; then
            rustup target add "${missing[@]}"
            return
        fi
        timeout 120 rustup target add "${missing[@]}" && return
        [ -d "$conda" ] || micromamba create -y -q -p "$conda" -c conda-forge "rust=$version" >&2
        micromamba install -y -q -p "$conda" -c conda-forge "${libraries[@]}" >&2
    fi
    PATH=$conda/bin:$PATH
}

# Puts a version of a tool on the PATH. The build from conda-forge saves minutes of compiling.
use_tool() {
    local name=$1 version=$2
    local root=$cache/$name-$version
    if [ -x "$root/bin/$name" ]; then
        :
    elif command -v micromamba >/dev/null; then
        micromamba create -y -q -p "$root" -c conda-forge "$name=$version" >&2
    elif [ "$name" = actionlint ]; then
        command -v go >/dev/null || install_missing golang-go
        GOBIN=$root/bin go install "github.com/rhysd/actionlint/cmd/actionlint@v$version"
    else
        cargo install --locked --root "$root" "$name@$version"
    fi
    PATH=$root/bin:$PATH
}

# The tools that bundle, type-check and test the web page.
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
