# shellcheck shell=bash
# What the scripts need from the system, and how they install it. Sourced, not run.

# Each entry is a Debian package, then a way to tell on any distribution that its content is there.
# shellcheck disable=SC2034  # The scripts that source this file use the lists.
{
    build_packages=(
        # Swift's tools load these libraries, and link with the C and C++ toolchain.
        "libcurl4 shared_library libcurl.so"
        "libncurses6 shared_library libncurses"
        "libxml2 shared_library libxml2.so"
        "g++ program g++"
        "pkg-config program pkg-config"

        "libsqlite3-dev module sqlite3"
        "liblz4-dev module liblz4"
        "libicu-dev module icu-i18n"
        "libpcre2-dev module libpcre2-8"
        "libtag1-dev module taglib"
        "libexpat1-dev module expat"
        "libjson-c-dev module json-c"
        "libmpg123-dev module libmpg123"
        "libvorbis-dev module vorbisfile"
        "libopusfile-dev module opusfile"
        "libflac-dev module flac"
        "libwavpack-dev module wavpack"
        "libmpcdec-dev files /usr/include/mpc/mpcdec.h"
        "libavformat-dev module libavformat"
        "libavcodec-dev module libavcodec"
        "libavfilter-dev module libavfilter"
        "libavutil-dev module libavutil"
        "libswscale-dev module libswscale"
        "libopenmpt-dev module libopenmpt"
        "libgme-dev module libgme"
        "libasound2-dev module alsa"
        "libshout-dev module shout"
        "libjack-jackd2-dev module jack"
        "libsoxr-dev module soxr"
        "libmp3lame-dev files /usr/include/lame/lame.h"
        "libchromaprint-dev module libchromaprint"
        "libebur128-dev module libebur128"
        "libcurl4-openssl-dev module libcurl"
        "libmicrohttpd-dev module libmicrohttpd"
        "libgnutls28-dev module gnutls"
        "libqrencode-dev module libqrencode"
        "libsystemd-dev module libsystemd"
        "zlib1g-dev module zlib"
        "ca-certificates files /etc/ssl/certs/ca-*.crt"
        "mpc program mpc"
    )
    test_packages=(
        "ffmpeg program ffmpeg"
        "flac program flac"
        "musepack-tools program mpcenc"
        "wavpack program wavpack"
        "ncmpcpp program ncmpcpp"
        "openssl program openssl"
        "procps program pgrep"
        "tmux program tmux"
        "zbar-tools program zbarimg"
        "pulseaudio program pulseaudio"
        "pulseaudio-utils program parec"
        "libasound2-plugins files /usr/share/alsa/alsa.conf.d/50-pulseaudio.conf"
        "dbus-daemon program dbus-daemon"
        "playerctl program playerctl"
        "libglib2.0-bin program gdbus"
        "python3-pytest python_module pytest"
        "chromium program chromium"
        "chromium-driver program chromedriver"
        "python3-selenium python_module selenium"
        "python3-fusepy python_module fusepy"
        "python3-jeepney python_module jeepney"
        "python3-jsonschema python_module jsonschema"
        "python3-mpd python_module mpd"
        "python3-mutagen python_module mutagen"
    )
    peer_packages=(
        "mpd program mpd"
        "caddy program caddy"
        "icecast2 program icecast2"
        "snapserver program snapserver"
        "snapclient program snapclient"
        "jackd2 program jackd"
        "pipewire-bin program pipewire"
        "wireplumber program wireplumber"
        "avahi-daemon files /usr/sbin/avahi-daemon"
        "avahi-utils program avahi-browse"
        "iproute2 program ip"
    )
    browser_packages=(
        "firefox-esr program firefox-esr"
        "webkit2gtk-driver program WebKitWebDriver"
        "gstreamer1.0-plugins-good files /usr/lib/*/gstreamer-1.0/libgstpulseaudio.so"
        "gstreamer1.0-libav files /usr/lib/*/gstreamer-1.0/libgstlibav.so"
        "xvfb program Xvfb"
    )
    app_packages=(
        "strawberry program strawberry"
        "clementine program clementine"
        "sublime-music program sublime-music"
        "gstreamer1.0-plugins-good files /usr/lib/*/gstreamer-1.0/libgstpulseaudio.so"
        "xvfb program Xvfb"
        "xdotool program xdotool"
        "iproute2 program ip"
        "python3-venv python_module ensurepip"
    )
    packaging_packages=(
        "build-essential files /usr/share/build-essential"
        "debhelper program dh"
    )
    package_test_packages=(
        "lintian program lintian"
        "systemd program systemd-analyze"
        "man-db program man"
        "zsh program zsh"
        "bash-completion files /usr/share/bash-completion/bash_completion"
    )
    root_packages=(
        "debootstrap files /usr/sbin/debootstrap"
        "systemd-container program systemd-nspawn"
    )
    lint_packages=(
        "eslint files /usr/share/nodejs/eslint"
        "node-typescript files /usr/share/nodejs/typescript"
        "shellcheck program shellcheck"
        "python3-venv python_module ensurepip"
    )
}

# The distribution's own Python, which sees the distribution's packages.
python=/usr/bin/python3

has_program() { command -v "$1"; }
has_module() { pkg-config --exists "$1"; }
has_shared_library() { [[ $(/sbin/ldconfig -p) == *"$1"* ]]; }
has_python_module() { "$python" -c "import $1"; }
has_files() { compgen -G "$1"; }

fail() {
    echo "$*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs whichever of the entries are missing; where it cannot, lists them and exits.
require() {
    has_program swift >/dev/null || fail "Swift is not on the PATH. Install 6.2 or later from https://swift.org/install"

    local entry package kind name packages=() descriptions=()
    for entry in "$@"; do
        read -r package kind name <<<"$entry"
        if ! "has_$kind" "$name" &>/dev/null; then
            packages+=("$package")
            descriptions+=("${kind//_/ } $name (Debian: $package)")
        fi
    done
    ((${#packages[@]})) || return 0

    if ! has_program apt-get >/dev/null; then
        echo "These are missing; a module is a library's development files, as pkg-config names them:" >&2
        printf '  %s\n' "${descriptions[@]}" >&2
        fail "Install them with your package manager, then run this again."
    fi
    if ((EUID != 0)) && ! has_program sudo >/dev/null; then
        fail "There is no sudo here. As root, run: apt-get install --no-install-recommends ${packages[*]}"
    fi
    echo "Installing with apt-get: ${packages[*]}" >&2
    install_without_services "${packages[@]}" >&2
}

# The links by which init and systemd start services at boot or login.
service_links() {
    find /etc/rc[2-5].d /etc/systemd/{system,user} -type l \( -path '/etc/rc*/S*' -o -path '*.wants/*' \) \
        2>/dev/null | sort || true
}

# Debian starts and enables the services that it installs. The subshell's trap runs even if apt-get is interrupted.
install_without_services() (
    policy=/usr/sbin/policy-rc.d
    links_before=$(service_links)
    if [[ -e $policy ]]; then policy=; fi

    # shellcheck disable=SC2317  # The trap calls it.
    clean_up() {
        if [[ $policy ]]; then as_root rm -f "$policy"; fi
        comm -13 <(echo "$links_before") <(service_links) | while read -r link; do
            case $link in
            /etc/rc*) if [[ -L $link ]]; then as_root /usr/sbin/update-rc.d "${link##*/S??}" disable; fi ;;
            *) as_root rm -f "$link" ;;
            esac
        done
    }
    trap clean_up EXIT

    if [[ $policy ]]; then
        printf '#!/bin/sh\nexit 101\n' | as_root tee "$policy" >/dev/null
        as_root chmod 755 "$policy"
    fi
    # One unreachable source need not stop the install.
    as_root apt-get -qq update || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=300 install --no-install-recommends --no-remove "$@" </dev/null
)
