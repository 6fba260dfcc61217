// swift-tools-version: 6.2
import PackageDescription

/// A Debian library, found through pkg-config.
func systemLibrary(_ name: String, pkgConfig: String, apt: String) -> Target {
    .systemLibrary(name: name, pkgConfig: pkgConfig, providers: [.apt([apt])])
}

let foundations: [Target] = [
    .target(name: "Model"),
    .target(name: "CLinux"),
    .target(name: "Platform", dependencies: ["Model", "CLinux"]),
    .target(name: "CMicroHTTPD"),  // libmicrohttpd-dev, loaded on first use
    .target(name: "HTTPServing", dependencies: ["Platform", "CMicroHTTPD"]),
    .testTarget(name: "FoundationsTests", dependencies: ["Platform"]),
]

// Decoders, outputs and the player.
let audio: [Target] = [
    systemLibrary("CALSA", pkgConfig: "alsa", apt: "libasound2-dev"),
    systemLibrary("CFLAC", pkgConfig: "flac", apt: "libflac-dev"),
    systemLibrary("CMpg123", pkgConfig: "libmpg123", apt: "libmpg123-dev"),
    systemLibrary("COpus", pkgConfig: "opusfile", apt: "libopusfile-dev"),
    systemLibrary("CSoxr", pkgConfig: "soxr", apt: "libsoxr-dev"),
    systemLibrary("CVorbis", pkgConfig: "vorbisfile", apt: "libvorbis-dev"),
    // Loaded on first use. They build with the headers of libchromaprint-dev and of FFmpeg's libraries.
    .target(name: "CChromaprint"),
    .target(name: "CFFmpeg"),
    .target(
        name: "Audio",
        dependencies: [
            "Model", "Platform", "PlaylistFormats", "CLinux", "CALSA", "CChromaprint", "CFFmpeg", "CFLAC",
            "HTTPServing", "CMpg123", "COpus", "CSoxr", "CVorbis",
        ]),
    .testTarget(name: "AudioTests", dependencies: ["Audio"]),
]

// Readers of the files in a music folder.
let fileFormats: [Target] = [
    systemLibrary("CExpat", pkgConfig: "expat", apt: "libexpat1-dev"),
    .target(name: "PlaylistFormats", dependencies: ["Model", "CExpat"]),
    .testTarget(name: "PlaylistFormatsTests", dependencies: ["PlaylistFormats"]),
    .target(name: "CTagLib", linkerSettings: [.linkedLibrary("tag")]),  // libtag1-dev
    .target(name: "Tags", dependencies: ["Model", "Platform", "Audio", "CTagLib"]),
    .testTarget(name: "TagsTests", dependencies: ["Tags", "rondo"]),
]

// The command line and the configuration file.
let configuration: [Target] = [
    .target(name: "Configuration", dependencies: ["Model", "Platform", "CLinux"]),
    .target(name: "Remote", dependencies: ["CLinux", "Configuration"]),
    .testTarget(name: "ConfigurationTests", dependencies: ["Configuration"]),
]

let storage: [Target] = [
    .target(name: "CICU", linkerSettings: [.linkedLibrary("icuuc"), .linkedLibrary("icui18n")]),
    systemLibrary("CPCRE2", pkgConfig: "libpcre2-8", apt: "libpcre2-dev"),
    systemLibrary("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
    systemLibrary("CLZ4", pkgConfig: "liblz4", apt: "liblz4-dev"),
    .target(name: "Matching", dependencies: ["Model", "CICU", "CPCRE2"]),
    .target(name: "Store", dependencies: ["Matching", "Model", "Platform", "CLinux", "CLZ4", "CSQLite"]),
    .testTarget(name: "StoreTests", dependencies: ["Matching", "Store"]),
]

let server: [Target] = [
    .target(name: "Library", dependencies: ["Audio", "CLinux", "Matching", "PlaylistFormats", "Store", "Tags"]),
    .target(name: "Playback", dependencies: ["Audio", "Store"]),
    .target(name: "MPDProtocol", dependencies: ["CLinux", "Model"]),
    .target(name: "MPDServer", dependencies: ["CLinux", "Configuration", "Library", "MPDProtocol", "Playback"]),
    .target(name: "CWebPage", exclude: ["page"]),
    .target(name: "WebRemote", dependencies: ["CWebPage", "HTTPServing", "MPDServer"]),
    systemLibrary("CZlib", pkgConfig: "zlib", apt: "zlib1g-dev"),
    .target(name: "Switching", dependencies: ["CZlib", "Library", "Playback"]),
    .target(name: "CSystemd", linkerSettings: [.linkedLibrary("systemd")]),  // libsystemd-dev
    .target(name: "Desktop", dependencies: ["CSystemd", "Library", "Playback"]),
    .executableTarget(
        name: "rondo", dependencies: ["Configuration", "Desktop", "MPDServer", "Remote", "Switching", "WebRemote"]),
    .testTarget(name: "SwitchingTests", dependencies: ["Switching"]),
    .testTarget(name: "PlaybackTests", dependencies: ["Playback"]),
    .testTarget(name: "MPDProtocolTests", dependencies: ["MPDProtocol"]),
    .testTarget(name: "MPDServerTests", dependencies: ["MPDServer"]),
]

// The fuzz targets are built as tests, which replay their inputs.
let fuzzedModules: [Target.Dependency] = [
    "Configuration", "MPDProtocol", "Matching", "PlaylistFormats", "Tags", "rondo",
]
let fuzzing: [Target] = [.testTarget(name: "FuzzTests", dependencies: fuzzedModules, exclude: ["Inputs"])]

let package = Package(
    name: "rondo",
    products: [.executable(name: "rondo", targets: ["rondo"])],
    targets: foundations + audio + fileFormats + configuration + storage + server + fuzzing,
    cxxLanguageStandard: .cxx17
)

// For scripts/fuzz they become a program, in which libFuzzer's `main` takes the place of rondo's.
if Context.environment["RONDO_FUZZ"] != nil, let rondo = package.targets.first(where: { $0.name == "rondo" }) {
    package.products = []
    package.targets.removeAll { $0.isTest || $0 === rondo }
    package.targets += [
        .target(name: "rondo", dependencies: rondo.dependencies, exclude: ["main.swift"]),
        .executableTarget(
            name: "fuzz", dependencies: fuzzedModules, path: "Tests/FuzzTests",
            exclude: ["Inputs", "ReplayTests.swift"]),
    ]
}

// With its runtime inside, the program needs no toolchain to run, and starts sooner.
package.targets.first { $0.name == "rondo" }?.linkerSettings = [
    .unsafeFlags(["-static-stdlib"], .when(configuration: .release))
]

for target in package.targets where target.type != .system {
    target.swiftSettings = [.treatAllWarnings(as: .error), .enableUpcomingFeature("NonisolatedNonsendingByDefault")]
}
