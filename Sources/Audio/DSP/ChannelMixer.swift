import Model

/// Changes the number of channels. Each speaker that the output lacks goes to its nearest neighbours.
struct ChannelMixer {
    private struct Route {
        let input: Int
        let output: Int
        var weight: Float
    }

    let inputs: Int
    let outputs: Int
    private let routes: [Route]

    init(inputs: Int, outputs: Int) {
        self.inputs = inputs
        self.outputs = outputs
        let available = Speaker.layout(channels: outputs)
        let routes: [Route] = Speaker.layout(channels: inputs).enumerated().flatMap { input, speaker in
            // Mono plays unchanged from both front speakers.
            let shares =
                inputs == 1 ? [(Speaker.left, Float(1)), (.right, 1)] : Self.shares(of: speaker, among: available)
            return shares.compactMap { speaker, weight in
                available.firstIndex(of: speaker).map { Route(input: input, output: $0, weight: weight) }
            }
        }
        // Scaled so that full level in every channel does not clip.
        let sums = (0..<outputs).map { output in routes.filter { $0.output == output }.map(\.weight).reduce(0, +) }
        let loudest = sums.reduce(1, max)
        self.routes = routes.map { Route(input: $0.input, output: $0.output, weight: $0.weight / loudest) }
    }

    func mix(_ floats: PCMBuffer, into result: inout PCMBuffer) {
        let frames = floats.frames
        let format = AudioFormat(rate: floats.format.rate, sample: .float, channels: outputs)
        result.fill(format, capacity: frames, as: Float.self) { target in
            target.update(repeating: 0, count: frames * outputs)
            floats.withSamples(as: Float.self) { source in
                for route in routes {
                    let (source, target) = (source + route.input, target + route.output)
                    for frame in 0..<frames { target[frame &* outputs] += source[frame &* inputs] * route.weight }
                }
            }
            return frames
        }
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
