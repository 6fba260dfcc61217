import CALSA
import Codecs
import Model

/// How a device wants its samples, where that differs from a `PCMBuffer`: the order of bytes, and 24 bits in three.
struct ALSALayout {
    struct Encoding {
        let code: snd_pcm_format_t
        let sample: SampleFormat

        var size: Int { Int(snd_pcm_format_physical_width(code)) / 8 }
        var isBigEndian: Bool { snd_pcm_format_big_endian(code) == 1 }
    }

    private static let codes: [(sample: SampleFormat, codes: [snd_pcm_format_t])] = [
        (.int8, [SND_PCM_FORMAT_S8]),
        (.int16, [SND_PCM_FORMAT_S16_LE, SND_PCM_FORMAT_S16_BE]),
        (.int24, [SND_PCM_FORMAT_S24_LE, SND_PCM_FORMAT_S24_3LE, SND_PCM_FORMAT_S24_BE, SND_PCM_FORMAT_S24_3BE]),
        (.int32, [SND_PCM_FORMAT_S32_LE, SND_PCM_FORMAT_S32_BE]),
        (.float, [SND_PCM_FORMAT_FLOAT_LE, SND_PCM_FORMAT_FLOAT_BE]),
    ]

    /// Best first: the same, then wider ones, and only then those that drop bits.
    static func encodings(for sample: SampleFormat) -> [Encoding] {
        let first = codes.firstIndex { $0.sample == sample } ?? 0
        let rows = codes[first...] + codes[..<first].reversed()
        return rows.flatMap { row in row.codes.map { Encoding(code: $0, sample: row.sample) } }
    }

    /// Those that can carry DSD which is packed so.
    static func encodings(for packing: DSDPacker.Packing) -> [Encoding] {
        switch packing {
        case .overPCM: encodings(for: SampleFormat.int24).filter { $0.sample == .int24 || $0.sample == .int32 }
        case .native(bytes: 1): [Encoding(code: SND_PCM_FORMAT_DSD_U8, sample: .int8)]
        case .native(bytes: 2):
            [SND_PCM_FORMAT_DSD_U16_LE, SND_PCM_FORMAT_DSD_U16_BE].map { Encoding(code: $0, sample: .int16) }
        case .native:
            [SND_PCM_FORMAT_DSD_U32_LE, SND_PCM_FORMAT_DSD_U32_BE].map { Encoding(code: $0, sample: .int32) }
        }
    }

    private let size: Int
    private let isBigEndian: Bool
    private var scratch: [UInt8] = []

    init(_ encoding: Encoding) {
        size = encoding.size
        isBigEndian = encoding.isBigEndian && size > 1
    }

    mutating func withBytes(of pcm: PCMBuffer, frames: Range<Int>, _ body: (UnsafeRawPointer) -> Int) -> Int {
        let storedSize = pcm.format.sample.size
        let count = frames.count * pcm.format.channels
        return pcm.withSamples(from: frames.lowerBound, as: UInt8.self) { source in
            if size == storedSize, !isBigEndian { return body(source) }
            if scratch.count < count * size { scratch = [UInt8](repeating: 0, count: count * size) }
            scratch.withUnsafeMutableBufferPointer { [size, isBigEndian] target in
                for byte in 0..<size {
                    let place = isBigEndian ? size - 1 - byte : byte
                    for sample in 0..<count { target[sample * size + place] = source[sample * storedSize + byte] }
                }
            }
            return body(scratch)
        }
    }
}
