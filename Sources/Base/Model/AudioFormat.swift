/// How one sample of one channel is stored.
public enum SampleFormat: UInt8, CaseIterable, Sendable {
    case int8 = 1
    case int16, int24, int32, float, dsd

    public init?(named name: some StringProtocol) {
        guard let format = Self.allCases.first(where: { $0.name == name }) else { return nil }
        self = format
    }

    public var name: String {
        switch self {
        case .int8: "8"
        case .int16: "16"
        case .int24: "24"
        case .int32: "32"
        case .float: "f"
        case .dsd: "dsd"
        }
    }
}

/// The shape of decoded sound: frames a second, the kind of sample, and the number of channels.
public struct AudioFormat: Hashable, Sendable, CustomStringConvertible {
    public static let rates = 1...(1 << 30 - 1)
    public static let channelCounts = 1...8

    public var rate: Int
    public var sample: SampleFormat
    public var channels: Int

    public init(rate: Int, sample: SampleFormat, channels: Int) {
        self.rate = rate
        self.sample = sample
        self.channels = channels
    }

    /// The 64 of DSD64: how many bits there are for each sample of a CD. The rate of DSD counts bytes.
    public var dsdMultiple: Int? { sample == .dsd && (8 * rate).isMultiple(of: 44100) ? 8 * rate / 44100 : nil }

    public var description: String {
        dsdMultiple.map { "dsd\($0):\(channels)" } ?? "\(rate):\(sample.name):\(channels)"
    }
}

/// A format such as `48000:*:2`, where a star leaves that part open.
public struct AudioFormatMask: Hashable, Sendable, CustomStringConvertible {
    public var rate: Int?
    public var sample: SampleFormat?
    public var channels: Int?

    public init(rate: Int? = nil, sample: SampleFormat? = nil, channels: Int? = nil) {
        self.rate = rate
        self.sample = sample
        self.channels = channels
    }

    public init?(parsing text: some StringProtocol) {
        var parts = text.split(separator: ":", omittingEmptySubsequences: false).map { String($0) }
        // "dsd64:2" is short for "352800:dsd:2".
        if parts.count == 2, parts[0].hasPrefix("dsd"), let multiple = Int(parts[0].dropFirst(3)),
            (32...4096).contains(multiple), multiple.isMultiple(of: 2)
        {
            parts = [String(multiple * 44100 / 8), "dsd", parts[1]]
        }
        guard parts.count == 3 else { return nil }
        rate = Int(parts[0]).flatMap { AudioFormat.rates.contains($0) ? $0 : nil }
        sample = SampleFormat(named: parts[1])
        channels = Int(parts[2]).flatMap { AudioFormat.channelCounts.contains($0) ? $0 : nil }
        guard rate != nil || parts[0] == "*", sample != nil || parts[1] == "*", channels != nil || parts[2] == "*"
        else { return nil }
    }

    public var isComplete: Bool { rate != nil && sample != nil && channels != nil }

    public func applied(to format: AudioFormat) -> AudioFormat {
        AudioFormat(rate: rate ?? format.rate, sample: sample ?? format.sample, channels: channels ?? format.channels)
    }

    public func matches(_ format: AudioFormat) -> Bool { applied(to: format) == format }

    public var description: String {
        let count = channels.map(String.init) ?? "*"
        if let rate, let sample, let multiple = AudioFormat(rate: rate, sample: sample, channels: 1).dsdMultiple {
            return "dsd\(multiple):\(count)"
        }
        return "\(rate.map(String.init) ?? "*"):\(sample?.name ?? "*"):\(count)"
    }
}
