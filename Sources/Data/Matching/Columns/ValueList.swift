import Model

/// Texts in one array of bytes, since allocating each would take longer than all that is done with them.
public struct ValueList: Sendable {
    private var bytes: [UInt8] = []
    /// One more than there are texts.
    private var starts = [0]

    public var count: Int { starts.count - 1 }
    /// In bytes.
    public var size: Int { bytes.count + starts.count * MemoryLayout<Int>.stride }

    public subscript(code: Int) -> ArraySlice<UInt8> { bytes[range(of: code)] }

    /// Lends the text, which is quicker than the subscript.
    @inline(__always) public func withValue<Result>(_ code: Int, _ body: (Span<UInt8>) throws -> Result) rethrows
        -> Result
    {
        try body(bytes.span.extracting(range(of: code)))
    }

    mutating func append(_ value: Span<UInt8>) {
        value.withUnsafeBufferPointer { bytes += $0 }
        starts.append(bytes.count)
    }

    /// The codes in the order of their texts' bytes.
    func sortedCodes() -> [UInt32] {
        var heads = (0..<count).map { code in (head: withValue(code) { $0.sortingHead }, code: UInt32(code)) }
        bytes.withUnsafeBufferPointer { bytes in
            heads.sort { left, right in
                guard left.head == right.head else { return left.head < right.head }
                return bytes[range(of: Int(left.code))].lexicographicallyPrecedes(bytes[range(of: Int(right.code))])
            }
        }
        return heads.map(\.code)
    }

    @inline(__always) private func range(of code: Int) -> Range<Int> { starts[code]..<starts[code + 1] }
}

/// Gives each distinct text a code: its index in a `ValueList`.
struct ValueEncoder {
    private struct Slot {
        var hash: UInt32 = 0
        var code = UInt32.max

        var isFree: Bool { code == .max }
    }

    private(set) var values = ValueList()
    /// A hash table, in which a slot that is taken moves on to the next. Its size is a power of two.
    private var slots = [Slot](repeating: Slot(), count: 16)
    /// So that no tags can be made to collide.
    private let seed = UInt64.random(in: 0...(.max))

    mutating func code(for value: Span<UInt8>) -> UInt32 {
        let hash = hash(of: value)
        var index = Int(hash) & (slots.count - 1)
        while !slots[index].isFree {
            let slot = slots[index]
            if slot.hash == hash, values.withValue(Int(slot.code), { $0.equals(value) }) { return slot.code }
            index = (index + 1) & (slots.count - 1)
        }
        let code = newCode(for: value)
        slots[index] = Slot(hash: hash, code: code)
        if 2 * values.count > slots.count { grow() }
        return code
    }

    /// For a text that is not worth looking for.
    mutating func newCode(for value: Span<UInt8>) -> UInt32 {
        values.append(value)
        return UInt32(truncatingIfNeeded: values.count - 1)
    }

    private mutating func grow() {
        let old = exchange(&slots, with: [Slot](repeating: Slot(), count: 4 * slots.count))
        for slot in old where !slot.isFree {
            var index = Int(slot.hash) & (slots.count - 1)
            while !slots[index].isFree { index = (index + 1) & (slots.count - 1) }
            slots[index] = slot
        }
    }

    /// Takes eight bytes at a time, where `StableHash` takes one.
    private func hash(of value: Span<UInt8>) -> UInt32 {
        value.withUnsafeBytes { bytes in
            var state = seed &+ UInt64(bytes.count)
            func mix(_ word: UInt64) {
                let product = (state ^ word).multipliedFullWidth(by: 0x9E37_79B9_7F4A_7C15)
                state = product.high ^ product.low
            }
            var offset = 0
            while offset + 8 <= bytes.count {
                mix(bytes.loadUnaligned(fromByteOffset: offset, as: UInt64.self))
                offset += 8
            }
            mix(bytes[offset...].reduce(0) { $0 << 8 | UInt64($1) })
            return UInt32(truncatingIfNeeded: state)
        }
    }
}
