import Model

/// Changes the channels. Each speaker that the output lacks goes to its nearest neighbours.
struct ChannelMixer {
    let speakers: [Speaker]
    /// What each output is. One that is nil stays silent.
    let available: [Speaker?]
    /// For each input, its weight in each output.
    private let weights: [SIMD8<Float>]
    /// For each output, the input that it is a copy of, or nil for silence. Nil if any output is a mix.
    let origins: [Int?]?

    var outputs: Int { available.count }

    /// Unless it is mono, `available` has the left and the right speaker.
    init(from speakers: [Speaker], to available: [Speaker?]) {
        self.speakers = speakers
        self.available = available
        let outputs = available.count
        let present = available.compactMap(\.self)
        let unscaled = speakers.map { speaker in
            // Mono plays unchanged from both front speakers.
            let shares =
                speakers.count == 1
                ? [(Speaker.left, Float(1)), (.right, 1)]
                : Self.shares(of: Self.renaming(speaker, of: speakers, for: present), among: present)
            return shares.reduce(into: SIMD8<Float>()) { weights, share in
                if let output = available.firstIndex(of: share.0) { weights[output] += share.1 }
            }
        }
        // Scaled so that full level in every channel does not clip.
        let loudest = max(1, unscaled.reduce(.zero, +).max())
        let weights = unscaled.map { $0 / loudest }
        self.weights = weights
        let onlyCopies = weights.allSatisfy { all(($0 .== 0) .| ($0 .== 1)) }
        origins = onlyCopies ? (0..<outputs).map { output in weights.firstIndex { $0[output] == 1 } } : nil
    }

    var onlyCopies: Bool { origins != nil }

    func mix(_ floats: PCMBuffer, into result: inout PCMBuffer) {
        let frames = floats.frames
        let inputs = weights.count
        let outputs = outputs
        let format = AudioFormat(rate: floats.format.rate, sample: .float, channels: outputs)
        // Each frame is stored as a whole vector, whose excess the next frame overwrites.
        result.fill(format, capacity: frames + SIMD8<Float>.scalarCount, as: Float.self) { target in
            floats.withSamples(as: Float.self) { source in
                for frame in 0..<frames {
                    var sum = SIMD8<Float>()
                    for input in 0..<inputs { sum += weights[input] * source[frame &* inputs &+ input] }
                    UnsafeMutableRawPointer(target + frame &* outputs).storeBytes(of: sum, as: SIMD8<Float>.self)
                }
            }
            return frames
        }
    }

    /// Songs and cards call the surround pair of 5.1 either "side" or "back".
    private static func renaming(_ speaker: Speaker, of speakers: [Speaker], for available: [Speaker]) -> Speaker {
        let twin: Speaker? =
            switch speaker {
            case .sideLeft: .backLeft
            case .sideRight: .backRight
            case .backLeft: .sideLeft
            case .backRight: .sideRight
            default: nil
            }
        guard let twin, !available.contains(speaker), available.contains(twin), !speakers.contains(twin) else {
            return speaker
        }
        return twin
    }

    /// The weights of ITU-R BS.775: -3 dB for the centre and the surrounds, and no bass channel.
    private static func shares(of speaker: Speaker, among available: [Speaker]) -> [(Speaker, Float)] {
        if available.contains(speaker) { return [(speaker, 1)] }
        let neighbours: [Speaker] =
            switch speaker {
            case .bass: []
            case .left, .right: [.centre]
            case .centre: [.left, .right]
            case .backCentre: [.backLeft, .backRight]
            case .sideLeft: available.contains(.backLeft) ? [.backLeft] : [.left]
            case .sideRight: available.contains(.backRight) ? [.backRight] : [.right]
            case .backLeft: available.contains(.sideLeft) ? [.sideLeft] : [.left]
            case .backRight: available.contains(.sideRight) ? [.sideRight] : [.right]
            }
        return neighbours.flatMap { shares(of: $0, among: available) }.map { ($0, $1 * Float(0.5).squareRoot()) }
    }
}

extension PCMBuffer {
    /// Replaces the content with channels of `part`, where nil is silence. It moves samples of 32 bits as they are, since
    /// a float would lose the lowest bits of an integer.
    mutating func copyWords(of part: PCMSlice, origins: [Int?]) {
        let source = part.pcm.format
        let outputs = origins.count
        let frames = part.frames.count
        let inputs = source.channels
        fill(AudioFormat(rate: source.rate, sample: source.sample, channels: outputs), capacity: frames, as: Int32.self)
        {
            target in
            part.pcm.withSamples(from: part.frames.lowerBound, as: Int32.self) { samples in
                for (output, origin) in origins.enumerated() {
                    for frame in 0..<frames {
                        target[frame * outputs + output] = origin.map { samples[frame * inputs + $0] } ?? 0
                    }
                }
            }
            return frames
        }
    }
}
