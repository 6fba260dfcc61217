import Model

/// Songs counted under nested tag values, for `list`, `count` and `stats`.
public struct Tally: Sendable {
    public struct Group: Sendable {
        /// The place of its tag among those asked for.
        public let depth: Int
        fileprivate let code: Int
        fileprivate var sum = Sum()

        public var songs: Int { sum.songs }
        /// Zero unless it was asked for.
        public var playTime: Duration { .microseconds(sum.microseconds) }
    }

    /// Songs with many values for many tags could otherwise multiply without bound.
    public struct TooManyGroups: Error, CustomStringConvertible {
        public let description: String
    }

    public fileprivate(set) var total = Group(depth: -1, code: 0)
    /// Each group is followed by those inside it; values are in byte order.
    public fileprivate(set) var groups: [Group] = []
    /// By depth.
    fileprivate var values: [ValueList] = []

    /// In bytes.
    public var size: Int { values.reduce(groups.count * MemoryLayout<Group>.stride) { $0 + $1.size } }

    /// Empty for songs without the tag.
    public func withValue<Result>(of group: Group, _ body: (Span<UInt8>) -> Result) -> Result {
        values[group.depth].withValue(group.code, body)
    }
}

extension Tally {
    /// One without groups.
    public init(songs: Int, microseconds: Int) {
        total.sum.songs = songs
        total.sum.microseconds = microseconds
    }
}

extension SongColumns {
    /// `tags` runs from the outermost group to the innermost. `checkTime` is called now and then.
    public func tally(_ songs: SongSet, by tags: [Tag], withPlayTime: Bool, checkTime: () throws -> Void) throws
        -> Tally
    {
        let lengths = withPlayTime && !songs.isEmpty ? try numbers(.microseconds) : nil
        let columns = try tags.map { try text(.tag($0)) }
        let orders = try tags.map(valueOrder)
        if tags.count == 1 { return Tally(songs, in: columns[0], order: orders[0], lengths: lengths) }
        var builder = TallyBuilder(columns: columns, orders: orders)
        try builder.findStretches(of: songs, count: count, lengths: lengths)
        return try builder.finish(checkTime: checkTime)
    }
}

/// So many songs, and how long they play.
private struct Sum {
    var songs = 0
    var microseconds = 0

    init() {}

    /// `lengths` is nil if they are not wanted.
    @inline(__always) init(of set: SongSet, in range: Range<Int>, lengths: [Int]?) {
        songs = set.count(in: range)
        if songs > 0, let lengths { set.forEach(in: range) { microseconds &+= max(0, lengths[$0]) } }
    }

    @inline(__always) mutating func add(_ other: Sum, times: Int = 1) {
        songs &+= other.songs &* times
        microseconds &+= other.microseconds &* times
    }
}

extension Tally {
    /// With one tag nothing is nested, so a histogram will do.
    fileprivate init(_ songs: SongSet, in column: TextColumn, order: ValueOrder, lengths: [Int]?) {
        var sums = [Sum](repeating: Sum(), count: column.values.count)
        for run in 0..<column.runCount {
            let sum = Sum(of: songs, in: column.songs(ofRun: run), lengths: lengths)
            if sum.songs == 0 { continue }
            total.sum.add(sum)
            let indices = column.codeIndices(ofRun: run)
            if indices.isEmpty { sums[0].add(sum) }
            for index in indices { sums[Int(column.codes[index])].add(sum) }
        }
        values = [column.values]
        groups.reserveCapacity(sums.count { $0.songs > 0 })
        for code in order.codes where sums[Int(code)].songs > 0 {
            groups.append(Group(depth: 0, code: Int(code), sum: sums[Int(code)]))
        }
    }
}

private struct TallyBuilder {
    /// A stretch under one of its values. A song that has a value twice counts twice, which is its weight.
    private struct Member {
        var rank: UInt32
        let stretch: UInt32
        var weight: UInt32
    }

    private static let mostGroupsOfOneSong = 100_000
    private static let meanGroupsPerSong = 16

    private let columns: [TextColumn]
    private let orders: [ValueOrder]
    /// A stretch is the wanted songs among neighbours that agree in every column. It is counted as one.
    private var stretches: [Sum] = []
    /// For each stretch, its run in each column.
    private var runs: [UInt32] = []
    /// A stack: the members of the group under way at each depth.
    private var members: [Member] = []
    private var workSinceCheck = 0
    private var tally = Tally()

    init(columns: [TextColumn], orders: [ValueOrder]) {
        self.columns = columns
        self.orders = orders
        tally.values = columns.map(\.values)
    }

    mutating func findStretches(of songs: SongSet, count: Int, lengths: [Int]?) throws {
        let least = columns.map(\.runCount).max() ?? 1
        stretches.reserveCapacity(least)
        members.reserveCapacity(2 * least)
        runs.reserveCapacity(least * columns.count)
        var current = [UInt32](repeating: 0, count: columns.count)
        var start = 0
        while start < count {
            var end = count
            for depth in columns.indices {
                if columns[depth].songs(ofRun: Int(current[depth])).upperBound == start { current[depth] += 1 }
                end = min(end, columns[depth].songs(ofRun: Int(current[depth])).upperBound)
            }
            let stretch = Sum(of: songs, in: start..<end, lengths: lengths)
            start = end
            if stretch.songs == 0 { continue }
            try checkGroups(ofRuns: current)
            members.append(Member(rank: 0, stretch: UInt32(stretches.count), weight: 1))
            stretches.append(stretch)
            for run in current { runs.append(run) }
            tally.total.sum.add(stretch)
        }
    }

    mutating func finish(checkTime: () throws -> Void) throws -> Tally {
        if !columns.isEmpty { try addGroups(at: 0, inside: members.indices, checkTime: checkTime) }
        return tally
    }

    private func checkGroups(ofRuns runs: [UInt32]) throws {
        var atDepth = 1
        var all = 0
        for depth in columns.indices {
            atDepth *= max(1, columns[depth].codeIndices(ofRun: Int(runs[depth])).count)
            all += atDepth
            guard all <= Self.mostGroupsOfOneSong else {
                throw Tally.TooManyGroups(
                    description:
                        "Over the limit of \(Self.mostGroupsOfOneSong) groups for one song; ask for fewer tags")
            }
        }
    }

    private mutating func addGroups(at depth: Int, inside parent: Range<Int>, checkTime: () throws -> Void) throws {
        let own = pushMembers(at: depth, inside: parent)
        defer { members.removeLast(own.count) }
        workSinceCheck += own.count
        if workSinceCheck > 1 << 16 {
            workSinceCheck = 0
            try checkTime()
        }
        var next = own.lowerBound
        while next < own.upperBound {
            let first = next
            let rank = members[first].rank
            var group = Tally.Group(depth: depth, code: Int(orders[depth].codes[Int(rank)]))
            while next < own.upperBound, members[next].rank == rank {
                group.sum.add(stretches[Int(members[next].stretch)], times: Int(members[next].weight))
                next += 1
            }
            guard (tally.groups.count - 5 * Self.mostGroupsOfOneSong) / Self.meanGroupsPerSong < tally.total.songs
            else {
                throw Tally.TooManyGroups(
                    description: "Over the limit of \(Self.meanGroupsPerSong) groups a song; ask for fewer tags")
            }
            tally.groups.append(group)
            if depth + 1 < columns.count { try addGroups(at: depth + 1, inside: first..<next, checkTime: checkTime) }
        }
    }

    /// Puts each of the parent's stretches under each of its values, in the order of the values.
    private mutating func pushMembers(at depth: Int, inside parent: Range<Int>) -> Range<Int> {
        let start = members.count
        for index in parent {
            var member = members[index]
            let run = Int(runs[Int(member.stretch) * columns.count + depth])
            let indices = columns[depth].codeIndices(ofRun: run)
            // The empty text has the first rank.
            member.rank = 0
            if indices.isEmpty { members.append(member) }
            for index in indices {
                member.rank = orders[depth].ranks[Int(columns[depth].codes[index])]
                members.append(member)
            }
        }
        if members.count - start > 1 {
            sortMembers(from: start, rankCount: orders[depth].ranks.count)
            mergeEqualMembers(from: start)
        }
        return start..<members.count
    }

    /// Members of equal rank keep their order.
    private mutating func sortMembers(from start: Int, rankCount: Int) {
        guard members.count - start > max(16, rankCount / 16) else {
            return members.withUnsafeMutableBufferPointer { $0[start...].sort { $0.rank < $1.rank } }
        }
        let unsorted = Array(members[start...])
        var places = [Int](repeating: 0, count: rankCount + 1)
        places[0] = start
        for member in unsorted { places[Int(member.rank) + 1] += 1 }
        for rank in 0..<rankCount { places[rank + 1] += places[rank] }
        for member in unsorted {
            members[places[Int(member.rank)]] = member
            places[Int(member.rank)] += 1
        }
    }

    private mutating func mergeEqualMembers(from start: Int) {
        var last = start
        for index in start + 1..<members.count {
            if members[index].rank == members[last].rank, members[index].stretch == members[last].stretch {
                members[last].weight += members[index].weight
            } else {
                last += 1
                members[last] = members[index]
            }
        }
        members.removeLast(members.count - 1 - last)
    }
}
