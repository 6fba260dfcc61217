import Model

/// Decodes one source into its deck's ring. After a seek it goes on for the new deck.
final class DecoderThread {
    private let engine: Engine
    private let link: DecoderLink
    private var decoder: (any AudioDecoder)?
    private var reader: RangeReader?
    private var chunk = Chunk()

    init(engine: Engine, link: DecoderLink) {
        self.engine = engine
        self.link = link
    }

    func run() {
        while true {
            switch engine.update({ $0.nextStep(for: link) }) {
            case .open(let deck, let track, let offset): work(for: deck) { try open(track, at: offset, for: deck) }
            case .decode(let deck): work(for: deck) { try decodeChunk(for: deck) }
            case .wait: link.wakeUp.wait()
            case .quit: return
            }
        }
    }

    private func work(for deck: Int, _ body: () throws -> Void) {
        do { try body() } catch { engine.update { $0.endDecoding(deck: deck, failure: "\(error)") } }
    }

    private func open(_ track: Track, at offset: Duration, for deck: Int) throws {
        let isFresh = decoder == nil
        let decoder = try decoder ?? DecoderRegistry.open(track.source, cancellation: link.cancellation)
        self.decoder = decoder
        reader = try RangeReader(decoder, range: track.range, from: offset, isFresh: isFresh)
        let song = Deck.Song(format: decoder.format, duration: reader?.duration, isSeekable: decoder.isSeekable)
        engine.update { $0.beginDecoding(deck: deck, song: song) }
    }

    private func decodeChunk(for deck: Int) throws {
        try reader?.read(into: &chunk.pcm)
        guard let decoder, !chunk.pcm.isEmpty else { return engine.update { $0.endDecoding(deck: deck, failure: nil) } }
        chunk.replayGain = decoder.replayGain
        chunk.kilobitsPerSecond = decoder.kilobitsPerSecond
        let tags = decoder.takeNewTags()
        engine.update { $0.push(&chunk, tags: tags, deck: deck) }
    }
}
