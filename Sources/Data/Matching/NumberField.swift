import Model

/// Something about a song that fits into one integer.
enum NumberField: Equatable, Sendable {
    case number(SongNumber)
    case id, microseconds, format

    /// Stands for a song that lacks it.
    static var absent: Int { .min }

    /// The tags that it comes from, or nil if it comes from anything else.
    var tags: TagSet? { if case .number(let number) = self { number.tags } else { nil } }

    func value(in song: Song) -> Int {
        let value =
            switch self {
            case .number(let number): number.value(in: song)
            case .id: song.id?.rawValue
            case .microseconds: song.microseconds.map { Int($0) }
            case .format: song.format.map { $0.rate << 16 | Int($0.sample.rawValue) << 8 | $0.channels }
            }
        return value ?? Self.absent
    }

    /// What a value of `format` stands for.
    static func format(from value: Int) -> AudioFormat? {
        SampleFormat(rawValue: UInt8(truncatingIfNeeded: value >> 8)).map {
            AudioFormat(rate: value >> 16, sample: $0, channels: value & 0xFF)
        }
    }
}
