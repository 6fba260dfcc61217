import Model

/// Puts DSD into the samples that carry it to a DAC. The oldest byte of each is its highest.
public struct DSDPacker {
    public enum Packing: Sendable, Equatable {
        /// So many bytes in each sample.
        case native(bytes: Int)
        /// DSD over PCM: two bytes below a marker, in the top 24 bits of a sample.
        case overPCM

        public var bytesPerSample: Int { if case .native(let bytes) = self { bytes } else { 2 } }
    }

    /// A DAC takes the samples for DSD only while these alternate.
    private static let markers: [UInt32] = [0x05, 0xFA]

    private let packing: Packing
    private let carrier: AudioFormat
    /// For each of the carrier's channels, that of the song. Nil for silence.
    private let origins: [Int?]
    /// What is too little for a whole sample.
    private var rest = PCMBuffer()
    private var packedFrames = 0

    /// Nil if the song's channels would have to be mixed for those speakers, which DSD cannot be.
    public init?(
        _ packing: Packing, from speakers: [Speaker], into carrier: AudioFormat, speakers available: [Speaker?]
    ) {
        let isSame = available == speakers
        let mixed = isSame ? Array(speakers.indices) : ChannelMixer(from: speakers, to: available).origins
        guard let mixed else { return nil }
        origins = mixed
        self.packing = packing
        self.carrier = carrier
    }

    /// How many frames of DSD wait for the rest of their sample.
    public var heldFrames: Int { rest.frames }

    public mutating func pack(_ dsd: PCMBuffer, _ frames: Range<Int>, into result: inout PCMBuffer) {
        rest.append(dsd, frames)
        let count = rest.frames / packing.bytesPerSample
        switch carrier.sample {
        case .int8: store(count, as: UInt8.self, into: &result)
        case .int16: store(count, as: UInt16.self, into: &result)
        default: store(count, as: UInt32.self, into: &result)
        }
        packedFrames += count
        rest.trim(to: count * packing.bytesPerSample..<rest.frames)
    }

    /// Forgets what is held.
    public mutating func reset() { rest.removeAll() }

    private func store<Sample: FixedWidthInteger>(_ count: Int, as type: Sample.Type, into result: inout PCMBuffer) {
        let inputs = rest.format.channels
        let outputs = carrier.channels
        let step = packing.bytesPerSample * inputs
        let isOverPCM = packing == .overPCM
        // 24 bits lie low in their 32, with their sign in the byte above.
        let shift: Int32 = carrier.sample == .int24 ? 8 : 0
        result.fill(carrier, capacity: count, as: type) { target in
            rest.withSamples(as: UInt8.self) { source in
                for (output, origin) in origins.enumerated() {
                    for frame in 0..<count {
                        var word: UInt32 = 0
                        var place = frame * step
                        while place < (frame + 1) * step {
                            word = word << 8 | UInt32(origin == nil ? PCMBuffer.dsdSilence : source[place + origin!])
                            place += inputs
                        }
                        if isOverPCM {
                            let marked = Self.markers[(packedFrames + frame) & 1] << 24 | word << 8
                            word = UInt32(bitPattern: Int32(bitPattern: marked) >> shift)
                        }
                        target[frame * outputs + output] = Sample(truncatingIfNeeded: word)
                    }
                }
            }
            return count
        }
    }
}
