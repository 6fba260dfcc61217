import Model

/// An array in chunks that copies share, so that editing a copy of a million elements touches about a thousand.
struct ChunkedArray<Element: Sendable>: RandomAccessCollection, MutableCollection, Sendable {
    private static var chunkSize: Int { 512 }

    /// Never empty ones.
    private var chunks: [[Element]] = []
    /// For each chunk, the index after its last element.
    private var ends: [Int] = []

    init() {}

    init(_ elements: [Element]) { replace(0..<0, with: elements) }

    var startIndex: Int { 0 }
    var endIndex: Int { ends.last ?? 0 }

    subscript(index: Int) -> Element {
        get {
            let chunk = chunk(holding: index)
            return chunks[chunk][index - start(of: chunk)]
        }
        set {
            let chunk = chunk(holding: index)
            chunks[chunk][index - start(of: chunk)] = newValue
        }
    }

    func elements(in range: Range<Int>) -> [Element] {
        var result: [Element] = []
        result.reserveCapacity(range.count)
        var chunk = chunk(holding: range.lowerBound)
        while result.count < range.count {
            result += chunks[chunk].dropFirst(range.lowerBound + result.count - start(of: chunk)).prefix(
                range.count - result.count)
            chunk += 1
        }
        return result
    }

    /// Goes chunk by chunk, which is much faster than index by index.
    func firstIndex(where matches: (Element) -> Bool) -> Int? {
        for (chunk, elements) in chunks.enumerated() {
            if let offset = elements.firstIndex(where: matches) { return start(of: chunk) + offset }
        }
        return nil
    }

    func indices(where matches: (Element) -> Bool) -> [Int] {
        var found: [Int] = []
        for (chunk, elements) in chunks.enumerated() {
            for offset in elements.indices where matches(elements[offset]) { found.append(start(of: chunk) + offset) }
        }
        return found
    }

    mutating func updateEach(_ change: (inout Element) -> Void) {
        for chunk in chunks.indices {
            chunks[chunk].withUnsafeMutableBufferPointer { elements in
                for offset in elements.indices { change(&elements[offset]) }
            }
        }
    }

    mutating func append(_ element: Element) {
        if chunks.last?.count ?? Self.chunkSize >= Self.chunkSize {
            chunks.append([])
            ends.append(endIndex)
        }
        chunks[chunks.count - 1].append(element)
        ends[ends.count - 1] += 1
    }

    /// Shares the chunks of a long array, instead of copying its elements.
    mutating func replace(_ range: Range<Int>, withChunksOf other: ChunkedArray) {
        guard other.chunks.count > 1 else { return replace(range, with: other.chunks.first ?? []) }
        replace(range, with: [])
        let index = chunk(holding: range.lowerBound)
        let divided = index < chunks.count ? chunks.remove(at: index) : []
        let offset = range.lowerBound - start(of: index)
        let pieces = [Array(divided[..<offset])] + other.chunks + [Array(divided[offset...])]
        chunks.insert(contentsOf: pieces.filter { !$0.isEmpty }, at: index)
        recount(from: index)
    }

    mutating func replace(_ range: Range<Int>, with elements: [Element]) {
        if chunks.isEmpty {
            chunks = [[]]
            ends = [0]
        }
        let first = Swift.min(chunk(holding: range.lowerBound), chunks.count - 1)
        var last = range.isEmpty ? first : chunk(holding: range.upperBound - 1)
        let offset = start(of: first)
        let tail = last == first ? [] : chunks[last][(range.upperBound - start(of: last))...]
        // Taking the chunk out leaves it with one owner, so that it changes in place.
        var merged: [Element] = []
        swap(&merged, &chunks[first])
        merged.replaceSubrange(
            range.lowerBound - offset..<Swift.min(range.upperBound - offset, merged.count), with: elements)
        merged += tail
        if merged.count < Self.chunkSize / 4, last + 1 < chunks.count {
            last += 1
            merged += chunks[last]
        }
        let pieces =
            merged.isEmpty ? [] : merged.count <= Self.chunkSize ? [merged] : merged.batches(of: Self.chunkSize / 2)
        chunks.replaceSubrange(first...last, with: pieces)
        recount(from: first)
    }

    mutating func move(_ range: Range<Int>, to destination: Int) {
        let moved = elements(in: range)
        replace(range, with: [])
        replace(destination..<destination, with: moved)
    }

    private mutating func recount(from first: Int) {
        ends.removeSubrange(first...)
        for chunk in first..<chunks.count { ends.append(endIndex + chunks[chunk].count) }
    }

    private func start(of chunk: Int) -> Int { chunk == 0 ? 0 : ends[chunk - 1] }

    /// One past the last chunk for `endIndex`.
    private func chunk(holding index: Int) -> Int {
        var low = 0
        var high = ends.count
        while low < high {
            let middle = (low + high) / 2
            if ends[middle] <= index { low = middle + 1 } else { high = middle }
        }
        return low
    }
}
