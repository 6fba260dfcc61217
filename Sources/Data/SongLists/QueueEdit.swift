import Model

/// The steps from which every change to a queue is made. The store keeps a log of them.
public enum QueueEdit: Equatable, Sendable {
    case replace(Range<Int>, with: QueueEntries)
    case move(Range<Int>, to: Int)
    /// The seed decides the order, so that it need not be stored.
    case shuffle(Range<Int>, seed: Int)

    /// Whether it lies within a queue of that length.
    public func fits(_ length: Int) -> Bool {
        switch self {
        case .replace(let range, _), .shuffle(let range, _): range.upperBound <= length
        case .move(let range, let destination):
            range.upperBound <= length && (0...length - range.count).contains(destination)
        }
    }
}

extension Array {
    /// Stored logs rely on the order that a seed gives, and Swift does not promise to keep that of its own `shuffle`.
    mutating func shuffle(seed: UInt64) {
        var random = SeededGenerator(seed: seed)
        withUnsafeMutableBufferPointer { elements in
            for index in elements.indices.dropFirst() {
                elements.swapAt(index, Int(random.next().multipliedFullWidth(by: UInt64(index + 1)).high))
            }
        }
    }
}
