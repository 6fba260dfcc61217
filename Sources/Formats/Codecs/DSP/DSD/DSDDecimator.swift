import Glibc
import Model

/// Turns DSD into floats, one for each byte, for an output that cannot take it.
struct DSDDecimator {
    /// The length of the low-pass filter. At DSD64 it is flat to 27 kHz, and leaves nothing that could fold back into
    /// what is heard.
    private static let windowBytes = 16
    /// In cycles for each bit.
    private static let cutoff = 0.041

    /// For each place in the window and each value of the byte there, what its eight bits add to a sample.
    private static let table: [Float] = {
        let taps = (0..<8 * windowBytes).map(tap)
        let sum = taps.reduce(0, +)
        return (0..<256 * windowBytes).map { (entry: Int) -> Float in
            let (place, byte) = entry.quotientAndRemainder(dividingBy: 256)
            var total = 0.0
            for bit in 0..<8 {
                let isSet = byte & (0x80 >> bit) != 0
                let weight = taps[8 * place + bit]
                total += isSet ? weight : -weight
            }
            return Float(total / sum)
        }
    }()

    /// A sinc under a Blackman-Harris window.
    private static func tap(_ index: Int) -> Double {
        let count = Double(8 * windowBytes)
        let position = Double(index) + 0.5
        let turn = 2 * Double.pi
        var window = 0.0
        for (harmonic, weight) in [0.35875, -0.48829, 0.14128, -0.01168].enumerated() {
            window += weight * cos(turn * Double(harmonic) * position / count)
        }
        let distance = position - count / 2
        return window * sin(turn * cutoff * distance) / distance
    }

    /// The bytes before the next slice, as far as the window reaches, and then that slice.
    private var bytes = PCMBuffer()
    private var floats = PCMBuffer()

    mutating func pcm(of part: PCMSlice) -> PCMSlice {
        let format = part.pcm.format
        let history = Self.windowBytes - 1
        if bytes.format != format { bytes = .silence(format, frames: history) }
        bytes.append(part.pcm, part.frames)
        let channels = format.channels
        let count = part.frames.count * channels
        floats.fill(format.asFloat, capacity: part.frames.count, as: Float.self) { [bytes] target in
            bytes.withSamples(as: UInt8.self) { source in
                Self.table.withUnsafeBufferPointer { entries in
                    let start = entries.baseAddress!
                    let end = start + entries.count
                    for index in 0..<count {
                        var sum: Float = 0
                        var byte = source + index
                        var row = start
                        while row != end {
                            sum += row[Int(byte.pointee)]
                            byte += channels
                            row += 256
                        }
                        target[index] = sum
                    }
                }
            }
            return part.frames.count
        }
        bytes.trim(to: bytes.frames - history..<bytes.frames)
        return PCMSlice(pcm: floats, frames: 0..<floats.frames, gain: part.gain, speakers: part.speakers)
    }
}
