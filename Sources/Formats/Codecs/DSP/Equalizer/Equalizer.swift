import Glibc
import Model

/// A parametric equaliser that cannot clip, and that fades in and out when it is switched.
public struct Equalizer {
    private static let switchSeconds = 0.03

    public var isOn = true

    private let profile: EqualizerProfile
    private var format: AudioFormat?
    private var filters: [Biquad] = []
    private var preamp = 1.0
    private var limiter = PeakLimiter()
    /// How much of what is heard is equalised. Nil until there has been sound to fade from.
    private var share: Double?
    private var work: [Double] = []

    public init(_ profile: EqualizerProfile) { self.profile = profile }

    /// While this is false, it changes no sample.
    var isActive: Bool { isOn || share ?? 0 > 0 }

    /// Forgets the sound so far, after a seek.
    mutating func reset() {
        format = nil
        share = nil
    }

    /// Sound has passed it by, so it is to fade in when it is switched on.
    mutating func noteBypass() {
        format = nil
        share = 0
    }

    mutating func process(_ floats: inout PCMBuffer) {
        guard isActive else { return noteBypass() }
        let format = floats.format
        if format != self.format { prepare(for: format) }
        let count = floats.frames * format.channels
        var work = exchange(&work, with: [])
        defer { self.work = work }
        if work.count < count { work = [Double](repeating: 0, count: count) }

        floats.updateFloats { samples in
            work.withUnsafeMutableBufferPointer { storage in
                let equalized = UnsafeMutableBufferPointer(rebasing: storage[..<count])
                for index in 0..<count { equalized[index] = Double(samples[index]) * preamp }
                for index in filters.indices { filters[index].process(equalized, channels: format.channels) }
                fade(equalized, with: samples, format: format)
                limiter.process(equalized, format: format)
                for index in 0..<count { samples[index] = Float(equalized[index]) }
            }
        }
    }

    private mutating func fade(
        _ equalized: UnsafeMutableBufferPointer<Double>, with plain: UnsafePointer<Float>, format: AudioFormat
    ) {
        let target: Double = isOn ? 1 : 0
        var current = share ?? target
        defer { share = current }
        guard current < 1 || !isOn else { return }
        let step = (isOn ? 1 : -1) / (Self.switchSeconds * Double(format.rate * format.channels))
        for index in equalized.indices {
            current = min(max(current + step, 0), 1)
            equalized[index] = equalized[index] * current + Double(plain[index]) * (1 - current)
        }
    }

    /// The preamp is lowered until no tone gets louder. The limiter then has only the overshoot of transients to catch.
    private mutating func prepare(for format: AudioFormat) {
        self.format = format
        filters = profile.bands.compactMap { Biquad($0, rate: format.rate) }
        limiter = PeakLimiter()
        let sweep = stride(from: 0.0, through: 14, by: 1.0 / 24).map { Double.pi / pow(2, $0) }
        let centres = profile.bands.map { min(2 * Double.pi * $0.hertz / Double(format.rate), Double.pi) }
        let gains = (sweep + centres).map { angle in filters.reduce(1.0) { $0 * $1.gain(at: angle) } }
        preamp = min(pow(10, profile.preampDecibels / 20), PeakLimiter.ceiling / (gains.max() ?? 1))
    }
}
