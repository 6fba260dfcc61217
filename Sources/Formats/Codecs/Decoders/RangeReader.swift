import Model

/// Reads a part of a song in chunks of a steady size, whatever blocks its decoder yields.
struct RangeReader {
    private let decoder: any AudioDecoder
    /// How much of the range has yet to be decoded, if it ends before the file does.
    private var secondsLeft: Double?
    private var block = PCMBuffer()
    private var consumed = 0
    /// Thrown once the audio before it has been handed out.
    private var failure: (any Error)?
    private var isAtEnd = false

    /// The length of the range, as far as it is known.
    let duration: Duration?

    /// `isFresh` tells that the decoder is still at the beginning.
    init(_ decoder: any AudioDecoder, range: TimeRange, from offset: Duration = .zero, isFresh: Bool = true)
        throws
    {
        self.decoder = decoder
        let start = range.start + offset
        let isLive = !decoder.isSeekable && decoder.length == nil
        if !isLive, start > .zero || !isFresh { try decoder.seek(to: start) }

        // Both ends are rounded to frames, so that neighbouring ranges meet exactly.
        let format = decoder.format
        secondsLeft = range.end.map { format.seconds(of: format.frames(in: $0) - format.frames(in: start)) }
        duration = [range.end, decoder.length].compactMap { $0 }.min().map { max(.zero, $0 - range.start) }
    }

    /// Replaces the content of `chunk` with up to a sixth of a second, or with nothing at the end.
    mutating func read(into chunk: inout PCMBuffer) throws {
        chunk.removeAll()
        while consumed < block.frames || decodeBlock() {
            let room = min(block.format.rate / 6, DecodedChunk.mostFrames(of: block.format)) - chunk.frames
            guard room > 0, chunk.isEmpty || chunk.format == block.format else { return }
            let end = min(block.frames, consumed + room)
            chunk.append(block, consumed..<end)
            consumed = end
        }
        if chunk.isEmpty, let failure { throw failure }
    }

    private mutating func decodeBlock() -> Bool {
        consumed = 0
        block.removeAll()
        guard !isAtEnd else { return false }
        do {
            try decoder.read(into: &block)
        } catch {
            block.removeAll()
            failure = error
        }
        isAtEnd = block.isEmpty
        if let seconds = secondsLeft {
            let wanted = max(0, block.format.frames(inSeconds: seconds))
            if wanted <= block.frames {
                block.trim(to: 0..<wanted)
                isAtEnd = true
            }
            secondsLeft = seconds - block.format.seconds(of: block.frames)
        }
        return !block.isEmpty
    }
}
