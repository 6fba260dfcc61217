import Model

/// Interleaved samples in the machine's byte order, with channels in the order of `Speaker.layout`.
///
/// The storage only grows, so a buffer that is filled again and again allocates nothing.
public struct PCMBuffer: Sendable {
    /// As many bits set as clear. Zeros would be the lowest level that there is.
    static let dsdSilence: UInt8 = 0x69

    public private(set) var format = AudioFormat(rate: 44100, sample: .int16, channels: 2)
    public private(set) var frames = 0
    private var storage: [UInt8] = []

    public init() {}

    /// Nil unless the bytes are whole frames.
    public init?(_ format: AudioFormat, bytes: [UInt8]) {
        guard bytes.count.isMultiple(of: format.frameSize) else { return nil }
        self.format = format
        frames = bytes.count / format.frameSize
        storage = bytes
    }

    public static func silence(_ format: AudioFormat, frames: Int) -> PCMBuffer {
        var buffer = PCMBuffer()
        buffer.fill(format, capacity: frames, as: UInt8.self) { bytes in
            bytes.update(repeating: format.sample == .dsd ? dsdSilence : 0, count: frames * format.frameSize)
            return frames
        }
        return buffer
    }

    public var bytes: ArraySlice<UInt8> { storage.prefix(frames * format.frameSize) }

    public var isEmpty: Bool { frames == 0 }

    public mutating func removeAll() { frames = 0 }

    /// Replaces the content. `body` gets room for `capacity` frames and returns how many it wrote.
    @inline(__always)
    public mutating func fill<Sample>(
        _ format: AudioFormat, capacity: Int, as _: Sample.Type, _ body: (UnsafeMutablePointer<Sample>) -> Int
    ) {
        self.format = format
        reserve(capacity)
        frames = storage.withUnsafeMutableBytes { body($0.baseAddress!.assumingMemoryBound(to: Sample.self)) }
    }

    /// An empty buffer takes on the format of `other`; any other must have it already.
    public mutating func append(_ other: PCMBuffer, _ range: Range<Int>) {
        let kept = frames
        let size = other.format.frameSize
        fill(other.format, capacity: kept + range.count, as: UInt8.self) { target in
            other.withSamples(from: range.lowerBound, as: UInt8.self) {
                (target + kept * size).update(from: $0, count: range.count * size)
            }
            return kept + range.count
        }
    }

    /// Keeps only the frames in `range`.
    public mutating func trim(to range: Range<Int>) {
        let size = format.frameSize
        fill(format, capacity: 0, as: UInt8.self) { bytes in
            if range.lowerBound > 0 { bytes.update(from: bytes + range.lowerBound * size, count: range.count * size) }
            return range.count
        }
    }

    @inline(__always)
    public func withSamples<Sample, Result>(
        from frame: Int = 0, as _: Sample.Type, _ body: (UnsafePointer<Sample>) -> Result
    ) -> Result {
        storage.withUnsafeBytes {
            body(($0.baseAddress! + frame * format.frameSize).assumingMemoryBound(to: Sample.self))
        }
    }

    /// Changes float samples in place.
    @inline(__always)
    mutating func updateFloats(_ body: (UnsafeMutablePointer<Float>) -> Void) {
        let frames = frames
        fill(format, capacity: frames, as: Float.self) {
            body($0)
            return frames
        }
    }

    /// Replaces the content with the channels that `plane` points to, whose samples lie `stride` apart.
    @inline(__always)
    mutating func interleave<Source, Sample>(
        _ format: AudioFormat, frames: Int, stride: Int = 1, plane: (Int) -> UnsafePointer<Source>,
        convert: (Source) -> Sample
    ) {
        let channels = format.channels
        fill(format, capacity: frames, as: Sample.self) { target in
            if channels == 2 {
                // With a constant step, the usual case is vectorised.
                let left = plane(0)
                let right = plane(1)
                for frame in 0..<frames {
                    target[frame &* 2] = convert(left[frame &* stride])
                    target[frame &* 2 &+ 1] = convert(right[frame &* stride])
                }
                return frames
            }
            for channel in 0..<channels {
                let source = plane(channel)
                for frame in 0..<frames { target[frame &* channels &+ channel] = convert(source[frame &* stride]) }
            }
            return frames
        }
    }

    private mutating func reserve(_ frames: Int) {
        let missing = max(frames, 1) * format.frameSize - storage.count
        if missing > 0 { storage.append(contentsOf: repeatElement(0, count: missing)) }
    }
}
