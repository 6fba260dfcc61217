// swift-tools-version: 6.2
import PackageDescription

/// A folder under Sources. docs/architecture.md says what belongs in each.
enum Layer: String, CaseIterable {
    case app = "App"
    case frontends = "Frontends"
    case service = "Service"
    case domain = "Domain"
    case formats = "Formats"
    case data = "Data"
    case base = "Base"

    /// Nil for a test or a C library.
    init?(of target: Target) {
        guard let layer = Self.allCases.first(where: { target.path?.hasPrefix("Sources/\($0.rawValue)/") == true })
        else { return nil }
        self = layer
    }

    var mayImport: [Layer] {
        switch self {
        case .app: Self.allCases
        case .frontends: [.service, .base]
        case .service, .domain: [.domain, .formats, .data, .base]
        case .formats, .data, .base: [self, .base]
        }
    }

    func module(_ name: String, imports: [Target.Dependency] = []) -> Target {
        .target(name: name, dependencies: imports, path: "Sources/\(rawValue)/\(name)")
    }
}

/// A Debian library, found through pkg-config.
func systemLibrary(_ name: String, pkgConfig: String, apt: String) -> Target {
    .systemLibrary(name: name, path: "Sources/C/\(name)", pkgConfig: pkgConfig, providers: [.apt([apt])])
}

/// C or C++ of our own, for what Swift cannot call directly.
func shim(_ name: String, imports: [Target.Dependency] = [], links libraries: [String] = []) -> Target {
    .target(
        name: name, dependencies: imports, path: "Sources/C/\(name)",
        linkerSettings: libraries.map { .linkedLibrary($0) })
}

func tests(_ name: String, imports: [Target.Dependency]) -> Target { .testTarget(name: name, dependencies: imports) }

/// SwiftPM takes a space in a pkg-config name for the start of another name. It works in the package's folder.
let packageFolder = Context.packageDirectory.contains(" ") ? "/proc/self/cwd" : Context.packageDirectory

let cLibraries: [Target] = [
    systemLibrary("CALSA", pkgConfig: "alsa", apt: "libasound2-dev"),
    systemLibrary("CExpat", pkgConfig: "expat", apt: "libexpat1-dev"),
    systemLibrary("CFLAC", pkgConfig: "flac", apt: "libflac-dev"),
    systemLibrary("CJSON", pkgConfig: "json-c", apt: "libjson-c-dev"),
    systemLibrary("CLZ4", pkgConfig: "liblz4", apt: "liblz4-dev"),
    systemLibrary("CMpg123", pkgConfig: "libmpg123", apt: "libmpg123-dev"),
    systemLibrary("COpus", pkgConfig: "opusfile", apt: "libopusfile-dev"),
    systemLibrary("CPCRE2", pkgConfig: "libpcre2-8", apt: "libpcre2-dev"),
    systemLibrary("CSQLite", pkgConfig: "sqlite3", apt: "libsqlite3-dev"),
    systemLibrary("CSoxr", pkgConfig: "soxr", apt: "libsoxr-dev"),
    systemLibrary("CVorbis", pkgConfig: "vorbisfile", apt: "libvorbis-dev"),
    systemLibrary("CZlib", pkgConfig: "zlib", apt: "zlib1g-dev"),

    shim("CICU", links: ["icuuc", "icui18n"]),
    shim("CLinux"),
    shim("CSystemd", links: ["systemd"]),
    shim("CTagLib", links: ["tag"]),
    shim("CWebPage"),

    // These are loaded on first use, so only their headers are needed to build.
    shim("CChromaprint"),
    shim("CEbur128"),
    shim("CLame"),
    shim("CCurl"),
    shim("CFFmpeg", imports: ["CFFmpegHeaders"]),
    systemLibrary(
        "CFFmpegHeaders", pkgConfig: "\(packageFolder)/Sources/C/CFFmpegHeaders/ffmpeg-headers.pc",
        apt: "libavformat-dev"),
    shim("CGameMusic"),
    shim("CGnuTLS"),
    shim("CJack"),
    shim("CMicroHTTPD"),
    shim("CQREncode"),
    shim("CMusepack"),
    shim("COpenMPT"),
    shim("CShout"),
    shim("CWavPack"),
]

let base: [Target] = [
    Layer.base.module("Model"),
    Layer.base.module("Platform", imports: ["CLinux", "Model"]),
    Layer.base.module("Cryptography", imports: ["CGnuTLS", "Model", "Platform"]),
    Layer.base.module("HTTP", imports: ["CMicroHTTPD", "CZlib", "Cryptography", "Model", "Platform"]),
    tests("BaseTests", imports: ["Cryptography", "HTTP", "Model", "Platform"]),
]

let data: [Target] = [
    Layer.data.module("Matching", imports: ["CICU", "CPCRE2", "Model", "Platform"]),
    Layer.data.module("Cataloging", imports: ["Matching", "Model", "Platform"]),
    tests("CatalogingTests", imports: ["Cataloging", "Model"]),
    Layer.data.module("SongLists", imports: ["CLZ4", "Matching", "Model"]),
    tests("SongListsTests", imports: ["Matching", "Model", "SongLists"]),
    Layer.data.module(
        "Store", imports: ["CLinux", "CSQLite", "Cataloging", "Matching", "Model", "Platform", "SongLists"]),
    tests("StoreTests", imports: ["Matching", "Model", "Platform", "SongLists", "Store"]),
]

let formats: [Target] = [
    Layer.formats.module("JSONText", imports: ["CJSON", "Model"]),
    Layer.formats.module("PlaylistFormats", imports: ["CExpat", "JSONText", "Model"]),
    tests("PlaylistFormatsTests", imports: ["Model", "PlaylistFormats"]),

    Layer.formats.module(
        "Codecs",
        imports: [
            "CChromaprint", "CCurl", "CEbur128", "CFFmpeg", "CFLAC", "CGameMusic", "CLame", "CMpg123", "CMusepack",
            "COpenMPT", "COpus", "CSoxr", "CVorbis", "CWavPack", "Model", "Platform", "PlaylistFormats",
        ]),
    Layer.formats.module("Tags", imports: ["CTagLib", "CZlib", "Codecs", "Model", "Platform", "PlaylistFormats"]),
    Layer.formats.module("Helpers", imports: ["CLinux", "Codecs", "Model", "Platform", "PlaylistFormats", "Tags"]),
    tests("TagsTests", imports: ["Codecs", "Helpers", "Model", "Platform", "Tags", "rondo"]),
]

let domain: [Target] = [
    Layer.domain.module(
        "Audio", imports: ["CALSA", "CJack", "CLinux", "CShout", "Codecs", "HTTP", "Helpers", "Model", "Platform"]),
    tests("AudioTests", imports: ["Audio", "Codecs", "Helpers", "Model", "Platform", "PlaylistFormats", "rondo"]),

    Layer.domain.module(
        "Library",
        imports: [
            "CLinux", "Cataloging", "Codecs", "Helpers", "Matching", "Model", "Platform", "PlaylistFormats", "Store",
            "Tags",
        ]),
    tests("LibraryTests", imports: ["Audio", "Helpers", "Library", "Model", "Platform", "Playback", "Store", "rondo"]),

    Layer.domain.module("Playback", imports: ["Audio", "Codecs", "Model", "Platform", "SongLists", "Store"]),
    tests("PlaybackTests", imports: ["Model", "Playback", "SongLists"]),

    Layer.domain.module(
        "Listening", imports: ["Helpers", "Library", "Matching", "Model", "Platform", "Store", "Tags"]),
    tests("ListeningTests", imports: ["Listening", "Model"]),

    Layer.domain.module("Scrobbling", imports: ["CCurl", "Cryptography", "JSONText", "Model", "Platform", "Store"]),
]

let service: [Target] = [
    Layer.service.module(
        "Service",
        imports: [
            "Audio", "Codecs", "Cryptography", "Helpers", "Library", "Listening", "Matching", "Model", "Platform",
            "Playback", "PlaylistFormats", "Scrobbling", "SongLists", "Store", "Tags",
        ])
]

let frontends: [Target] = [
    Layer.frontends.module("MPDProtocol", imports: ["CLinux", "Model"]),
    tests("MPDProtocolTests", imports: ["MPDProtocol", "Model"]),
    Layer.frontends.module("MPDServer", imports: ["HTTP", "MPDProtocol", "Model", "Platform", "Service"]),
    Layer.frontends.module("Subsonic", imports: ["HTTP", "Model", "Platform", "Service"]),
    Layer.frontends.module(
        "WebApp", imports: ["CQREncode", "CWebPage", "Cryptography", "HTTP", "Model", "Platform", "Service"]),
    Layer.frontends.module("Desktop", imports: ["CSystemd", "Model", "Platform", "Service"]),
    Layer.frontends.module("CommandLine", imports: ["CLinux", "Model", "Platform"]),
]

let program = Target.executableTarget(
    name: "rondo",
    dependencies: [
        "Audio", "CLinux", "CommandLine", "Configuration", "Cryptography", "Desktop", "HTTP", "Helpers", "Library",
        "Listening", "MPDImport", "MPDServer", "Model", "Platform", "Playback", "PlaylistFormats", "Service", "Store",
        "Subsonic", "WebApp",
    ],
    path: "Sources/App/rondo",
    // With its runtime inside, the program needs no toolchain to run, and starts sooner.
    linkerSettings: [.unsafeFlags(["-static-stdlib"], .when(configuration: .release))])

let app: [Target] = [
    Layer.app.module("Configuration", imports: ["CLinux", "CommandLine", "Model", "Platform"]),
    tests("ConfigurationTests", imports: ["CommandLine", "Configuration", "Model", "Platform"]),
    Layer.app.module("MPDImport", imports: ["CZlib", "Library", "Model", "Platform", "Playback", "Store"]),
    tests("MPDImportTests", imports: ["MPDImport", "Model"]),
    program,
]

// The fuzz targets are built as tests, which replay their inputs.
let fuzzedModules: [Target.Dependency] = [
    "Codecs", "Configuration", "HTTP", "Helpers", "MPDProtocol", "Matching", "Model", "Platform", "PlaylistFormats",
    "Subsonic", "Tags", "rondo",
]
let fuzzing: [Target] = [.testTarget(name: "FuzzTests", dependencies: fuzzedModules, exclude: ["Inputs"])]

let package = Package(
    name: "rondo",
    products: [.executable(name: "rondo", targets: ["rondo"])],
    targets: cLibraries + base + data + formats + domain + service + frontends + app + fuzzing,
    cxxLanguageStandard: .cxx17
)

// For scripts/fuzz they become a program, in which libFuzzer's `main` takes the place of rondo's.
if Context.environment["RONDO_FUZZ"] != nil {
    package.products = []
    package.targets.removeAll { $0.isTest || $0 === program }
    package.targets += [
        .target(name: "rondo", dependencies: program.dependencies, path: program.path, exclude: ["main.swift"]),
        .executableTarget(
            name: "fuzz", dependencies: fuzzedModules, path: "Tests/FuzzTests",
            exclude: ["Inputs", "ReplayTests.swift"]),
    ]
}

for target in package.targets where target.type != .system {
    target.swiftSettings = [.enableUpcomingFeature("NonisolatedNonsendingByDefault")]
    // A newer compiler or library brings new warnings, which must not stop a user's build.
    if Context.environment["CI"] != nil { target.swiftSettings?.append(.treatAllWarnings(as: .error)) }
}

// Imports point down the layers, and only those that are declared above can be written.
for target in package.targets where target.type != .system {
    let declared = target.dependencies.compactMap { if case .byNameItem(let name, _) = $0 { name } else { nil } }
    for other in package.targets where other !== target && !other.isTest {
        if !declared.contains(other.name) {
            // SwiftPM would allow whatever a dependency imports. The compiler refuses a module that has an alias.
            target.swiftSettings?.append(.unsafeFlags(["-module-alias", "Undeclared\(other.name)=\(other.name)"]))
        } else if let layer = Layer(of: target), let otherLayer = Layer(of: other) {
            let isOwnProtocol = target.name == "MPDServer" && other.name == "MPDProtocol"
            guard layer.mayImport.contains(otherLayer) || isOwnProtocol else {
                fatalError("\(target.name) is in \(layer.rawValue), and so may not import \(other.name)")
            }
        }
    }
}
