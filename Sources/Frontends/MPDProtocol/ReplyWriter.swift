import Model

/// Writes into room that a reply has set aside. Appending to an array piece by piece takes five times as long.
struct ReplyWriter {
    private let room: UnsafeMutableRawBufferPointer
    private(set) var count = 0

    init(_ room: UnsafeMutableRawBufferPointer) { self.room = room }

    @inline(__always) mutating func put(_ character: Unicode.Scalar) {
        put(byte: UInt8(truncatingIfNeeded: character.value))
    }
    @inline(__always) mutating func put(text: StaticString) {
        put(raw: UnsafeRawBufferPointer(start: text.utf8Start, count: text.utf8CodeUnitCount))
    }
    @inline(__always) mutating func put(_ bytes: Span<UInt8>) { bytes.withUnsafeBytes { put(raw: $0) } }

    mutating func put(number: Int) {
        if number < 0 { put("-") }
        var rest = number.magnitude
        var digits = 1
        while rest >= 10 {
            rest /= 10
            digits += 1
        }
        put(number.magnitude, digits: digits)
    }

    /// Seconds with three decimals.
    mutating func put(_ duration: Duration) { put(microseconds: duration.microseconds) }

    mutating func put(microseconds: Int64) {
        let milliseconds = microseconds.magnitude / 1000
        put(number: Int(milliseconds / 1000))
        put(".")
        put(UInt(milliseconds % 1000), digits: 3)
    }

    mutating func put(_ format: AudioFormat) {
        guard format.sample != .dsd else {
            for byte in format.description.utf8 { put(byte: byte) }
            return
        }
        put(number: format.rate)
        put(":")
        for byte in format.sample.name.utf8 { put(byte: byte) }
        put(":")
        put(number: format.channels)
    }

    /// ISO 8601. File systems allow times beyond the four-digit years that clients can read, so those are clamped.
    mutating func put(time: Timestamp) {
        let (days, seconds) = UInt(min(max(time, 0), 253_402_300_799)).quotientAndRemainder(dividingBy: 86400)
        // Counted from 1 March of the year 0, leap days come at the ends of years, and the calendar repeats every 400.
        let (era, dayOfEra) = (days + 719_468).quotientAndRemainder(dividingBy: 146_097)
        let year = (dayOfEra - dayOfEra / 1460 + dayOfEra / 36524 - dayOfEra / 146_096) / 365
        let dayOfYear = dayOfEra - (365 * year + year / 4 - year / 100)
        let month = (5 * dayOfYear + 2) / 153
        let (century, yearOfCentury) = (400 * era + year + month / 10).quotientAndRemainder(dividingBy: 100)
        var writer = self
        defer { self = writer }
        @inline(__always) func put(_ number: UInt, then separator: Unicode.Scalar? = nil) {
            let (tens, ones) = UInt8(truncatingIfNeeded: number).quotientAndRemainder(dividingBy: 10)
            writer.put(byte: 0x30 &+ tens)
            writer.put(byte: 0x30 &+ ones)
            if let separator { writer.put(separator) }
        }
        put(century)
        put(yearOfCentury, then: "-")
        put((month + 2) % 12 + 1, then: "-")
        put(dayOfYear - (153 * month + 2) / 5 + 1, then: "T")
        put(seconds / 3600, then: ":")
        put(seconds / 60 % 60, then: ":")
        put(seconds % 60, then: "Z")
    }

    @inline(__always) mutating func field(_ key: StaticString, value: (inout ReplyWriter) -> Void) {
        put(text: key)
        put(text: ": ")
        value(&self)
        put("\n")
    }

    @inline(__always) private mutating func put(_ number: UInt, digits: Int) {
        precondition(digits <= room.count - count)
        var rest = number
        for index in (count..<count + digits).reversed() {
            room[index] = 0x30 + UInt8(truncatingIfNeeded: rest % 10)
            rest /= 10
        }
        count += digits
    }

    @inline(__always) private mutating func put(byte: UInt8) {
        precondition(count < room.count)
        room[count] = byte
        count += 1
    }

    @inline(__always) private mutating func put(raw bytes: UnsafeRawBufferPointer) {
        precondition(bytes.count <= room.count - count)
        guard let source = bytes.baseAddress, let start = room.baseAddress else { return }
        (start + count).copyMemory(from: source, byteCount: bytes.count)
        count += bytes.count
    }
}
