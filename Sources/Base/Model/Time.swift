/// Seconds since 1970.
public typealias Timestamp = Int64

extension Timestamp {
    public static let secondsPerDay = 24 * 3600

    /// Reads "1975-11-21T20:15:00Z" as UTC, or a start of that down to the year. Nil for anything else.
    public init?(iso8601 text: ArraySlice<UInt8>) {
        let parts = text.split { !$0.isDigit }.prefix(6)
        guard parts.first?.count == 4, parts.dropFirst().allSatisfy({ $0.count <= 2 }) else { return nil }
        let given = parts.map { $0.reduce(0) { $0 * 10 + Int($1 - 0x30) } }
        let numbers = given + [0, 1, 1, 0, 0, 0].dropFirst(given.count)
        guard numbers[0] > 0, (1...12).contains(numbers[1]), (1...31).contains(numbers[2]) else { return nil }
        // Years that begin in March have their leap day at the end.
        let year = numbers[1] > 2 ? numbers[0] : numbers[0] - 1
        let dayOfYear = (153 * ((numbers[1] + 9) % 12) + 2) / 5 + numbers[2] - 1
        let daysBefore1970 = 719_468
        let days = 365 * year + year / 4 - year / 100 + year / 400 + dayOfYear - daysBefore1970
        self.init(days * Self.secondsPerDay + numbers[3] * 3600 + numbers[4] * 60 + numbers[5])
    }
}

extension Duration {
    /// Longer than any recording, and short enough that sums and frame counts cannot overflow.
    public static let longestSong = Duration.seconds(UInt32.max / 1000)

    /// By so much two rips of one recording may differ, since encoders and drives add or trim a little silence.
    public static let lengthTolerance = Duration.seconds(3)

    /// Takes a number from a client or a file: nil unless it lies between zero and `longestSong`.
    public init?(songSeconds seconds: Double) {
        guard seconds >= 0, seconds <= Self.longestSong.seconds else { return nil }
        self = .microseconds(Int64((seconds * 1e6).rounded()))
    }

    @inlinable public var microseconds: Int64 { Int64(clamping: attoseconds / 1_000_000_000_000) }
    @inlinable public var seconds: Double { Double(microseconds) / 1e6 }
}

/// The part of a file that is played.
public struct TimeRange: Hashable, Sendable {
    public var start: Duration
    /// Nil for the end of the file.
    public var end: Duration?

    public static let whole = TimeRange(start: .zero, end: nil)

    public init(start: Duration, end: Duration?) {
        self.start = start
        self.end = end
    }
}
