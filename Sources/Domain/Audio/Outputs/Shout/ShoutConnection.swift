import CShout
import Codecs
import Glibc
import Model

/// A source's connection to an Icecast or SHOUTcast server, through libshout.
final class ShoutConnection {
    struct Settings: Sendable {
        var host: String
        var port: UInt16
        var mount: String
        var user: String
        var password: String
        var protocolCode: Int32
        var tlsMode: Int32
        var isPublic: Bool
        /// By libshout's names, such as "genre".
        var descriptions: [String: String]
        var timeout: Duration
        var encoding: EncoderSettings
    }

    /// A server that has left this much unread is not going to catch up.
    private static let longestQueue = 1 << 20
    /// libshout offers nothing to wait on.
    private static let pollSeconds = 0.01

    private static let library: Result<ShoutFunctions, AudioError> = {
        var functions = ShoutFunctions()
        if let reason = rondo_load_shout(&functions) {
            return .failure(AudioError("Failed to load libshout (install libshout3): \(String(cString: reason))"))
        }
        functions.shout_init()
        return .success(functions)
    }()

    private let library: ShoutFunctions
    private let handle: OpaquePointer
    private let server: String

    /// Connects to nothing yet.
    init(_ settings: Settings) throws {
        library = try Self.library.get()
        guard let handle = library.shout_new() else { throw AudioError("Failed to start libshout") }
        self.handle = handle
        server = "\(settings.host):\(settings.port)"
        let container = settings.encoding.kind == .mp3 ? SHOUT_FORMAT_MP3 : SHOUT_FORMAT_OGG
        let format = settings.encoding.format
        try check(library.shout_set_host(handle, settings.host))
        try check(library.shout_set_port(handle, settings.port))
        try check(library.shout_set_mount(handle, settings.mount))
        try check(library.shout_set_user(handle, settings.user))
        try check(library.shout_set_password(handle, settings.password))
        try check(library.shout_set_agent(handle, "rondo"))
        try check(library.shout_set_protocol(handle, UInt32(settings.protocolCode)))
        try check(library.shout_set_tls(handle, settings.tlsMode))
        try check(library.shout_set_public(handle, settings.isPublic ? 1 : 0))
        try check(library.shout_set_content_format(handle, UInt32(container), UInt32(SHOUT_USAGE_AUDIO), nil))
        try check(library.shout_set_audio_info(handle, SHOUT_AI_SAMPLERATE, String(format.rate)))
        try check(library.shout_set_audio_info(handle, SHOUT_AI_CHANNELS, String(format.channels)))
        try check(library.shout_set_nonblocking(handle, UInt32(SHOUT_BLOCKING_NONE)))
        for (name, value) in settings.descriptions { try check(library.shout_set_meta(handle, name, value)) }
        if let authorities = getenv("SSL_CERT_FILE") { try check(library.shout_set_ca_file(handle, authorities)) }
    }

    deinit {
        _ = library.shout_close(handle)
        library.shout_free(handle)
    }

    func connect(within timeout: Duration) throws {
        let deadline = Moment.now + timeout
        var code = library.shout_open(handle)
        while Self.isPending(code) {
            guard Moment.now < deadline else { throw AudioError("\(server) does not answer") }
            Thread.sleep(seconds: Self.pollSeconds)
            code = library.shout_get_connected(handle)
        }
        if code == SHOUTERR_NOLOGIN {
            throw AudioError("\(server) refuses the login; check the password, and that no other source has the mount")
        }
        if code != SHOUTERR_CONNECTED { try check(code) }
    }

    /// It does not wait: what the server does not take goes with the next call.
    func send(_ bytes: [UInt8]) throws {
        if bytes.isEmpty { return }
        let code = library.shout_send(handle, bytes, bytes.count)
        if !Self.isPending(code) { try check(code) }
        guard library.shout_queuelen(handle) < Self.longestQueue else {
            throw AudioError("\(server) has stopped taking the sound")
        }
    }

    /// Only for MP3, since Ogg has its titles inside. A title that the server refuses is no reason to stop.
    func setTitle(_ title: Text) {
        guard let fields = library.shout_metadata_new() else { return }
        defer { library.shout_metadata_free(fields) }
        _ = library.shout_metadata_add(fields, "song", title.string)
        _ = library.shout_set_metadata_utf8(handle, fields)
    }

    private static func isPending(_ code: Int32) -> Bool { code == SHOUTERR_BUSY || code == SHOUTERR_RETRY }

    private func check(_ code: Int32) throws {
        guard code != SHOUTERR_SUCCESS else { return }
        throw AudioError("\(server): \(library.shout_get_error(handle).map { String(cString: $0) } ?? "failed")")
    }
}
