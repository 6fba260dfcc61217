import Model

/// A song as an Opus or AAC file, or a stream in any encoding. Its size shows only at the end, so it is made and read in order.
final class EncodedRendition: Rendition {
    /// Enough to make the round trip to the server cheap. The first bytes do not wait for that.
    private static let batchSize = 32 << 10

    let size: Int? = nil
    private let encoder: Encoder
    private var reader: ConvertingReader
    private var pcm = PCMBuffer()
    private var position = 0
    private var isFinished = false

    init(_ input: AudioInput, range: TimeRange, encoding: Encoding) throws {
        let decoder = try DecoderRegistry.open(input)
        let settings = EncoderSettings(encoding, for: decoder.format)
        encoder = try Encoder(settings)
        reader = try ConvertingReader(decoder, range: range, as: settings.format)
    }

    func read(at offset: Int) throws -> [UInt8] {
        guard offset == position else { throw AudioError("Opus and AAC can be read only in order") }
        var bytes: [UInt8] = []
        // Each batch is as large as all before it.
        while !isFinished, bytes.count <= min(position, Self.batchSize) {
            try reader.readPlayablePart(into: &pcm)
            isFinished = pcm.isEmpty
            if isFinished { try encoder.finish() } else { try encoder.encode(pcm) }
            bytes += encoder.takeBytes()
        }
        position += bytes.count
        return bytes
    }
}
