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
]

// Decoders, outputs and the player.
let audio: [Target] = []

// Readers of the files in a music folder.
let fileFormats: [Target] = [
    systemLibrary("CExpat", pkgConfig: "expat", apt: "libexpat1-dev"),
    .target(name: "PlaylistFormats", dependencies: ["Model", "CExpat"]),
    .testTarget(name: "PlaylistFormatsTests", dependencies: ["PlaylistFormats"]),
]

// The command line and the configuration file.
let configuration: [Target] = [
    .target(name: "Configuration", dependencies: ["Model", "Platform", "CLinux"]),
    .testTarget(name: "ConfigurationTests", dependencies: ["Configuration"]),
]

let server: [Target] = [
    .executableTarget(name: "rondo", dependencies: ["Platform"])
]

let package = Package(
    name: "rondo",
    products: [.executable(name: "rondo", targets: ["rondo"])],
    targets: foundations + audio + fileFormats + configuration + server,
    cxxLanguageStandard: .cxx17
)

for target in package.targets where target.type != .system {
    target.swiftSettings = [.treatAllWarnings(as: .error), .enableUpcomingFeature("NonisolatedNonsendingByDefault")]
}
