import CShout
import Codecs
import Model
import Synchronization

/// Streams to an Icecast or SHOUTcast server, which serves the listeners. They hear silence during a pause.
final class ShoutDriver: OutputDriver {
    static let entry = OutputRegistry.Entry(type: "shout") { try ShoutDriver(&$0) }

    private static let protocols = [
        "icecast2": SHOUT_PROTOCOL_HTTP, "icecast1": SHOUT_PROTOCOL_XAUDIOCAST, "shoutcast": SHOUT_PROTOCOL_ICY,
    ]
    private static let tlsModes = [
        "disabled": SHOUT_TLS_DISABLED, "auto": SHOUT_TLS_AUTO, "auto_no_plain": SHOUT_TLS_AUTO_NO_PLAIN,
        "rfc2818": SHOUT_TLS_RFC2818, "rfc2817": SHOUT_TLS_RFC2817,
    ]
    /// A server notices only after a moment that a source has left, and refuses the next until then.
    private static let secondsBetweenAttempts = 0.5

    private let settings: ShoutConnection.Settings
    private let sendsTags: Bool
    private let staysConnected: Bool
    /// With `always_on`, the source outlasts a stop.
    private let kept = Mutex<ShoutSource?>(nil)
    private let isStarted = Atomic(false)
    private let hasConnected = Atomic(false)

    private init(_ parameters: inout OutputParameters) throws {
        func required(_ name: String, example: String) throws -> String {
            guard let value = try parameters.takeText(name, expecting: "some text") else {
                throw parameters.missing(name, example: "\"\(example)\"")
            }
            return value
        }
        let host = try required("host", example: "localhost")
        let password = try required("password", example: "hackme")
        let name = try parameters.takeChoice("protocol", of: Self.protocols.keys.sorted()) ?? "icecast2"
        // SHOUTcast has no mounts.
        let mount = name == "shoutcast" && !parameters.has("mount") ? "/" : try required("mount", example: "/rondo.ogg")
        let tls = try parameters.takeChoice("tls", of: Self.tlsModes.keys.sorted()) ?? "disabled"

        var encoding = try EncoderSettings(&parameters)
        encoding.putsFLACInOgg = true
        guard encoding.kind != .wave, name != "shoutcast" || encoding.kind == .mp3 else {
            throw parameters.refusal("has an encoder that its server cannot take; use encoder \"lame\"")
        }
        var descriptions = [SHOUT_META_NAME: parameters.outputName]
        for field in [SHOUT_META_GENRE, SHOUT_META_DESCRIPTION, SHOUT_META_URL] {
            descriptions[field] = try parameters.takeText(field, expecting: "some text")
        }
        settings = ShoutConnection.Settings(
            host: host, port: UInt16(try parameters.takeNumber("port", in: 1...65535) ?? 8000), mount: mount,
            user: try parameters.takeText("user", expecting: "a name") ?? "source", password: password,
            protocolCode: Self.protocols[name] ?? SHOUT_PROTOCOL_HTTP,
            tlsMode: Self.tlsModes[tls] ?? SHOUT_TLS_DISABLED, isPublic: try parameters.takeFlag("public") ?? false,
            descriptions: descriptions, timeout: .seconds(try parameters.takeTuning("timeout", in: 1...60) ?? 10),
            encoding: encoding)
        sendsTags = try parameters.takeFlag("tags") ?? true
        staysConnected = try parameters.takeFlag("always_on") ?? false
    }

    /// It does not connect, since the server that is running may have the mount.
    func probe() throws {
        _ = try Encoder(settings.encoding)
        _ = try ShoutConnection(settings)
    }

    func start() { isStarted.store(true, ordering: .relaxed) }

    func stop() {
        isStarted.store(false, ordering: .relaxed)
        kept.withLock { $0 = nil }
    }

    func open(_ format: AudioFormat) throws -> any OutputDevice {
        let working = kept.withLock { $0?.failure == nil ? $0 : nil }
        let source = try working ?? connect()
        // The output may have been disabled while it connected.
        kept.withLock { if staysConnected, isStarted.load(ordering: .relaxed) { $0 = source } }
        return PacedDevice(
            format: settings.encoding.format, hasFixedFormat: true,
            announce: { source.broadcast.setTitle($0.title, tags: $0.tags) },
            deliver: { pcm, frames in
                if let failure = source.failure { throw failure }
                source.broadcast.send(pcm, frames)
            })
    }

    private func connect() throws -> ShoutSource {
        var attemptsLeft = hasConnected.exchange(false, ordering: .relaxed) ? 4 : 1
        while true {
            do {
                let source = try ShoutSource(settings, sendsTags: sendsTags)
                hasConnected.store(true, ordering: .relaxed)
                return source
            } catch {
                attemptsLeft -= 1
                if attemptsLeft == 0 { throw error }
                Thread.sleep(seconds: Self.secondsBetweenAttempts)
            }
        }
    }
}
