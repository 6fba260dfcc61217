import Model

/// Plays what a URL serves, and connects again when a stream breaks off.
final class StreamDecoder: AudioDecoder {
    /// A connection that has given this much sound has worked, so its loss starts a new round of attempts.
    private static let provenSeconds = 3.0
    /// Junk may be a passing fault, but not if it soon follows each time.
    private static let provenSecondsBeforeJunk = 60.0
    /// Gathered after a reconnection, since the player's reserve may be used up.
    private static let reserveSeconds = 1.0
    private static let tagAliases: [Text: Tag] = [
        "album_artist": .albumArtist, "tracknumber": .track, "icy-name": .name, "icy-genre": .genre,
    ]

    private enum Kind {
        /// It mends its own connection.
        case file
        /// A file that the server sends only from its start.
        case download
        case station
        case hls
        /// It has no size, and may be a station or a file that is made on request.
        case unknown
    }

    let format: AudioFormat
    let length: Duration?
    let isSeekable: Bool

    private let address: SongURI
    private let session: StreamSession
    private let kind: Kind
    private let size: Int?
    private var decoder: any AudioDecoder
    private var metadata: () -> [(name: Text, value: Text)]
    private var announcedTags: [TagValue] = []
    private var retries = Retries()
    private var secondsFromConnection = 0.0
    /// Tells whether a new connection repeats the old one.
    private var firstSamples: [UInt8]?
    /// Whether a live HLS list has turned out to be complete. FFmpeg reports its end and its loss alike.
    private var hasEnded = false
    private var reserve: [PCMBuffer] = []

    /// With `keepsDSD`, a file of DSD yields its own bits.
    init(_ address: SongURI, connection: HTTPConnection, isHLS: Bool = false, keepsDSD: Bool = false) throws {
        self.address = address
        session = connection.session
        size = connection.size
        var hasLength = true
        if !isHLS, connection.acceptsRanges, let size {
            session.allowance.allowSearch(throughBytes: 0)
            let file = HTTPFile(address, size: size, connection: connection)
            if try InputFile(file, size: size).hasUnknownFLACLinks() {
                kind = .download
                // The header tells only the length of the first link.
                hasLength = false
                (decoder, metadata) = try Self.openStream(HTTPConnection(address, in: session), as: kind)
            } else {
                kind = .file
                // A file plays without its tags.
                let fields = (try? Demuxer(.file(InputFile(file, size: size))).metadata) ?? []
                decoder = try DecoderRegistry.open(
                    InputFile(file, size: size), suffix: connection.location.suffix, keepsDSD: keepsDSD)
                metadata = { fields }
            }
        } else {
            kind = isHLS ? .hls : connection.isStation ? .station : connection.size == nil ? .unknown : .download
            hasLength = kind == .hls || kind == .download
            (decoder, metadata) = try Self.openStream(connection, as: kind)
        }
        format = decoder.format
        length = hasLength ? decoder.length : nil
        isSeekable = decoder.isSeekable
    }

    private static func openStream(_ connection: HTTPConnection, as kind: Kind) throws
        -> (decoder: any AudioDecoder, metadata: () -> [(name: Text, value: Text)])
    {
        let frames = kind == .hls ? nil : try FrameSearch.run(on: connection)
        if let frames { connection.dropHead(frames.offset) }
        if kind == .station, frames?.kind == .mp3 {
            return (try MP3StationDecoder(connection), { connection.icyMetadata })
        }
        let decoder = try FFmpegDecoder(.stream(connection, demuxer: kind == .hls ? "hls" : frames?.kind.rawValue))
        return (decoder, { decoder.metadata })
    }

    var kilobitsPerSecond: Int { decoder.kilobitsPerSecond }
    var replayGain: ReplayGain { decoder.replayGain }

    func seek(to time: Duration) throws {
        if kind == .file { session.allowance.allowSearch(throughBytes: size ?? 0) }
        try decoder.seek(to: time)
        secondsFromConnection = time.seconds
    }

    func read(into block: inout PCMBuffer) throws {
        guard reserve.isEmpty else {
            block = reserve.removeFirst()
            return
        }
        var failure: (any Error)?
        do { try decodeBlock(into: &block) } catch { failure = error }
        guard failure != nil || block.isEmpty else { return }
        block.removeAll()
        if let failure, failure is UnplayableStream { throw failure }

        if kind == .station || kind == .hls && length == nil {
            try rejoin(after: failure ?? AudioError.connectionLost)
        } else if kind == .unknown {
            try rejoinUnlessItRepeats()
        }
        if !reserve.isEmpty {
            session.log("Reconnected to \(address.withoutCredentials)")
            block = reserve.removeFirst()
        } else if let failure, !hasEnded {
            throw failure
        } else if length != nil, let cause = session.skippedPiece {
            throw AudioError("A piece was skipped: \(cause)")
        }
    }

    func takeNewTags() -> [TagValue]? {
        let fields = metadata().filter { !$0.value.isEmpty }.map { (name: $0.name.lowercasedASCII, value: $0.value) }
        var tags = fields.compactMap { name, value in
            (Self.tagAliases[name] ?? Tag(named: name)).map { TagValue($0, value) }
        }
        if let title = fields.first(where: { $0.name == "streamtitle" }) {
            tags = tags.filter { $0.tag != .title } + [TagValue(.title, title.value)]
        }
        guard tags != announcedTags else { return nil }
        announcedTags = tags
        return tags
    }

    func takeLogLines() -> [Text] { session.takeLogLines() }

    private func decodeBlock(into block: inout PCMBuffer) throws {
        try decoder.read(into: &block)
        guard !block.isEmpty else { return }
        // The decoders of files know nothing of servers.
        if kind == .file { session.earn(by: block) }
        if kind == .unknown, firstSamples == nil {
            let size = block.frames * block.format.frameSize
            firstSamples = block.withSamples(from: 0, as: UInt8.self) {
                Array(UnsafeBufferPointer(start: $0, count: size))
            }
        }
        secondsFromConnection += block.format.seconds(of: block.frames)
    }

    private func rejoin(after loss: any Error) throws {
        let isJunk = loss as? AudioError == .noSound
        if secondsFromConnection >= (isJunk ? Self.provenSecondsBeforeJunk : Self.provenSeconds) { retries = Retries() }
        var cause = loss
        while reserve.isEmpty, !hasEnded {
            try retries.wait(after: cause, in: session)
            do { try reconnect() } catch { cause = error }
        }
    }

    /// A file would begin as it did before, and must not be played again.
    private func rejoinUnlessItRepeats() throws {
        guard secondsFromConnection >= Self.provenSeconds else { return }
        let earlier = firstSamples.take()
        do { try reconnect() } catch { try rejoin(after: error) }
        if firstSamples == earlier { reserve = [] }
    }

    private func reconnect() throws {
        secondsFromConnection = 0
        let stream = try Self.openStream(HTTPConnection(address, in: session), as: kind)
        hasEnded = kind == .hls && stream.decoder.length != nil
        if hasEnded { return }
        (decoder, metadata) = stream
        while secondsFromConnection < Self.reserveSeconds {
            var block = PCMBuffer()
            try decodeBlock(into: &block)
            if block.isEmpty { return }
            reserve.append(block)
        }
    }
}
