import Codecs
import Dispatch
import Model
import Synchronization

/// Encodes a broadcast and sends it to a server, on a thread of its own, from `init` until its last reference goes.
final class ShoutSource: Sendable {
    /// What the thread tells.
    private final class Outcome: Sendable {
        let failure = Mutex<AudioError?>(nil)
        let hasConnected = DispatchSemaphore(value: 0)
        let hasEnded = DispatchSemaphore(value: 0)
    }

    let broadcast = Broadcast(capacity: 1)
    private let outcome = Outcome()

    /// Blocks until the server has accepted it.
    init(_ settings: ShoutConnection.Settings, sendsTags: Bool) throws {
        try Thread.start(name: "shout") { [broadcast, outcome] in
            do {
                try Self.feed(from: broadcast, settings, sendsTags: sendsTags) { outcome.hasConnected.signal() }
            } catch {
                outcome.failure.withLock { $0 = AudioError("\(error)") }
                outcome.hasConnected.signal()
            }
            outcome.hasEnded.signal()
        }
        outcome.hasConnected.wait()
        if let failure { throw failure }
    }

    /// The mount must be free before the next source asks for it.
    deinit {
        broadcast.finish()
        _ = outcome.hasEnded.wait(timeout: .now() + 1)
    }

    var failure: AudioError? { outcome.failure.withLock { $0 } }

    private static func feed(
        from broadcast: Broadcast, _ settings: ShoutConnection.Settings, sendsTags: Bool, onConnection: () -> Void
    ) throws {
        let encoding = settings.encoding
        // Settings that the codec refuses are to fail before the server hears of this source.
        _ = try Encoder(encoding)
        let connection = try ShoutConnection(settings)
        try connection.connect(within: settings.timeout)
        let reader = BroadcastReader(joining: broadcast, format: encoding.format)
        onConnection()

        var encoder: Encoder?
        var title: Text?
        var serialNumber = Int.random(in: 0..<1 << 30)
        func endStream() throws {
            try encoder?.finish()
            try connection.send(encoder.take()?.takeBytes() ?? [])
        }
        while let slice = reader?.next() {
            let isNewSong = sendsTags && slice.title != title
            title = slice.title
            // In Ogg, each song is a link of a chain with tags of its own.
            if isNewSong, encoding.kind != .mp3 { try endStream() }
            if encoder == nil {
                serialNumber += 1
                let hasTitle = slice.tags.contains { $0.tag == .title }
                let tags = hasTitle ? slice.tags : slice.tags + [TagValue(.title, slice.title)]
                encoder = try Encoder(encoding, tags: sendsTags ? tags : [], serialNumber: serialNumber)
            }
            try encoder?.encode(slice.pcm)
            try connection.send(encoder?.takeBytes() ?? [])
            if isNewSong, encoding.kind == .mp3 { connection.setTitle(slice.title) }
        }
        try endStream()
    }
}
