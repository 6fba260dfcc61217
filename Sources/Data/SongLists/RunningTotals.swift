/// The sizes of lists that follow each other, for finding the list in which a position of the whole lies.
public struct RunningTotals: Sendable {
    /// For each list, the size of all up to its end.
    private var ends: [Int32] = []

    public init() {}

    public var total: Int { Int(ends.last ?? 0) }

    public mutating func append(_ size: Int) { ends.append(Int32(clamping: total &+ size)) }

    public func start(of index: Int) -> Int { index == 0 ? 0 : Int(ends[index - 1]) }

    /// The number of lists, if the position lies beyond them all.
    public func index(holding position: Int) -> Int {
        var range = ends.indices
        while !range.isEmpty {
            let middle = range.lowerBound + range.count / 2
            range = ends[middle] > position ? range.lowerBound..<middle : middle + 1..<range.upperBound
        }
        return range.lowerBound
    }
}
