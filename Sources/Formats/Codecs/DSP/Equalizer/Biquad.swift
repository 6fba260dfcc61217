import Glibc

/// A filter of the second order, by the formulas of Robert Bristow-Johnson's Audio EQ Cookbook, which AutoEq assumes.
struct Biquad {
    private let b0: Double
    private let b1: Double
    private let b2: Double
    private let a1: Double
    private let a2: Double
    /// For each channel, what it remembers of the last two frames.
    private var first = SIMD8<Double>()
    private var second = SIMD8<Double>()

    /// Nil if the band lies above what that rate can hold.
    init?(_ band: EqualizerProfile.Band, rate: Int) {
        guard band.hertz < 0.499 * Double(rate) else { return nil }
        let angle = 2 * Double.pi * band.hertz / Double(rate)
        let cosine = cos(angle)
        let alpha = sin(angle) / (2 * band.quality)
        let gain = pow(10, band.decibels / 40)
        var above: [Double]
        var below = [1 + alpha, -2 * cosine, 1 - alpha]
        switch band.shape {
        case .peak:
            above = [1 + alpha * gain, -2 * cosine, 1 - alpha * gain]
            below = [1 + alpha / gain, -2 * cosine, 1 - alpha / gain]
        case .lowShelf, .highShelf:
            // A high shelf is a low one with the spectrum turned over.
            let side: Double = band.shape == .lowShelf ? 1 : -1
            let slope = 2 * gain.squareRoot() * alpha
            let inner = (gain - 1) * side * cosine
            let outer = (gain + 1) * side * cosine
            let middleAbove = 2 * side * (gain - 1 - outer)
            let middleBelow = -2 * side * (gain - 1 + outer)
            above = [gain + 1 - inner + slope, middleAbove, gain + 1 - inner - slope]
            above = above.map { $0 * gain }
            below = [gain + 1 + inner + slope, middleBelow, gain + 1 + inner - slope]
        case .lowPass: above = [0.5, 1, 0.5].map { $0 * (1 - cosine) }
        case .highPass: above = [0.5, -1, 0.5].map { $0 * (1 + cosine) }
        case .notch: above = [1, -2 * cosine, 1]
        }
        b0 = above[0] / below[0]
        b1 = above[1] / below[0]
        b2 = above[2] / below[0]
        a1 = below[1] / below[0]
        a2 = below[2] / below[0]
    }

    /// What it multiplies a tone by, whose frequency is given in radians for each frame.
    func gain(at angle: Double) -> Double {
        func magnitude(_ first: Double, _ second: Double, _ third: Double) -> Double {
            hypot(first + second * cos(angle) + third * cos(2 * angle), second * sin(angle) + third * sin(2 * angle))
        }
        return magnitude(b0, b1, b2) / magnitude(1, a1, a2)
    }

    mutating func process(_ samples: UnsafeMutableBufferPointer<Double>, channels: Int) {
        guard let start = samples.baseAddress else { return }
        let count = samples.count
        for channel in 0..<channels {
            var near = first[channel]
            var far = second[channel]
            var index = channel
            while index < count {
                let input = start[index]
                let output = b0 * input + near
                near = b1 * input - a1 * output + far
                far = b2 * input - a2 * output
                start[index] = output
                index += channels
            }
            // In silence the memory would fade into subnormal numbers, which are very slow.
            let isFaded = abs(near) + abs(far) < 1e-30
            first[channel] = isFaded ? 0 : near
            second[channel] = isFaded ? 0 : far
        }
    }
}
