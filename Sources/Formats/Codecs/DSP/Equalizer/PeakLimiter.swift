import Model

/// Lowers the gain around a peak that would pass full scale. It looks ahead only within a buffer, and so delays nothing.
struct PeakLimiter {
    /// Leaves room for dither.
    static let ceiling = 0.999

    // How long the gain would take from one to zero, and back.
    private static let attackSeconds = 0.01
    private static let releaseSeconds = 0.5

    private var gain = 1.0

    mutating func process(_ samples: UnsafeMutableBufferPointer<Double>, format: AudioFormat) {
        guard gain < 1 || samples.contains(where: { abs($0) > Self.ceiling }) else { return }
        let channels = format.channels
        let frames = samples.count / channels
        let attack = 1 / (Self.attackSeconds * Double(format.rate))
        let release = 1 / (Self.releaseSeconds * Double(format.rate))

        var allowed = [Double](repeating: 1, count: frames + 1)
        for frame in (0..<frames).reversed() {
            var peak = Self.ceiling
            for index in frame * channels..<(frame + 1) * channels { peak = max(peak, abs(samples[index])) }
            allowed[frame] = min(Self.ceiling / peak, allowed[frame + 1] + attack)
        }
        for frame in 0..<frames {
            gain = min(allowed[frame], gain + release)
            for index in frame * channels..<(frame + 1) * channels { samples[index] *= gain }
        }
    }
}
