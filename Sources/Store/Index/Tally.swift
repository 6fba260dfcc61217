import Matching
import Model

/// Songs counted under nested tag values, for `list`, `count` and `stats`.
public struct Tally: Sendable {
    public struct Group: Equatable, Sendable {
        /// The place of its tag among those asked for.
        public let depth: Int
        /// Empty for songs without the tag.
        public let value: Text
        public var songs = 0
        public var playTime = Duration.zero
    }

    public var songs = 0
    public var playTime = Duration.zero
    /// Each group is followed by those inside it; values are in byte order.
    public var groups: [Group] = []
}

private struct TallyBuilder {
    private struct Key: Hashable {
        let parent: Int
        let value: Text
    }

    /// Songs with many values for many tags could otherwise multiply without bound.
    private static let maximumGroups = 20_000_000

    private let chains: [[Tag]]
    /// The first stands for all songs.
    private var groups = [Tally.Group(depth: -1, value: "")]
    private var parents = [-1]
    private var indexes: [Key: Int] = [:]
    /// Neighbouring albums mostly share their values, which saves hashing them.
    private var recent: [Int]

    init(tags: [Tag]) {
        chains = tags.map(\.withFallbacks)
        recent = tags.map { _ in 0 }
    }

    mutating func add(_ song: Song, count: Int, depth: Int = 0, to group: Int = 0) throws {
        groups[group].songs += count
        groups[group].playTime += song.duration ?? .zero
        guard depth < chains.count else { return }
        guard let tag = chains[depth].first(where: song.has) else {
            return try add(song, count: count, depth: depth + 1, to: child(of: group, Span(), depth: depth))
        }
        _ = try song.hasValue(of: TagSet(tag: tag)) { _, value in
            try add(song, count: count, depth: depth + 1, to: child(of: group, value, depth: depth))
            return false
        }
    }

    private mutating func child(of parent: Int, _ value: Span<UInt8>, depth: Int) throws -> Int {
        let last = groups[recent[depth]].value
        if parents[recent[depth]] == parent, last.bytes.span.equals(value) { return recent[depth] }
        let key = Key(parent: parent, value: Text(value))
        if let known = indexes[key] {
            recent[depth] = known
        } else {
            guard groups.count < Self.maximumGroups else { throw StoreError("More than \(Self.maximumGroups) groups") }
            recent[depth] = groups.count
            indexes[key] = groups.count
            groups.append(Tally.Group(depth: depth, value: key.value))
            parents.append(parent)
        }
        return recent[depth]
    }

    func finish() -> Tally {
        var children = [[Int]](repeating: [], count: groups.count)
        for index in groups.indices.dropFirst() { children[parents[index]].append(index) }
        var tally = Tally(songs: groups[0].songs, playTime: groups[0].playTime)
        func appendChildren(of parent: Int) {
            for index in children[parent].sorted(by: { groups[$0].value < groups[$1].value }) {
                tally.groups.append(groups[index])
                if !children[index].isEmpty { appendChildren(of: index) }
            }
        }
        appendChildren(of: 0)
        return tally
    }
}

extension Connection {
    /// `tags` runs from the outermost group to the innermost.
    func tally(_ filter: Filter, by tags: [Tag]) throws -> Tally {
        let planner = try SearchPlanner(filter, on: self)
        let matcher = planner.matcher
        let needed = matcher.decidingTags?.union(TagSet(tags: tags.flatMap(\.withFallbacks)))
        var builder = TallyBuilder(tags: tags)
        var summary = Song.blank
        func add(_ album: Row) throws {
            // Where an album's songs agree on all that is asked, its summary speaks for them.
            if needed?.isDisjoint(with: TagSet(rawValue: UInt64(truncatingIfNeeded: album.integer(1)))) == true {
                if album.integer(0) % 64 == 0 { try matcher.checkTime() }
                try album.load(3, into: &summary)
                if try matcher.matches(summary) { try builder.add(summary, count: album.integer(2)) }
            } else {
                try forEachSong(in: album.integer(0), matching: matcher) { try builder.add($1, count: 1) }
            }
        }
        if let candidates = try planner.candidates() {
            for id in candidates.sorted() {
                try forEachRow("SELECT id, varying, songs, summary FROM album WHERE id = ?", id, body: add)
            }
        } else {
            try forEachRow("SELECT id, varying, songs, summary FROM album", body: add)
        }
        return builder.finish()
    }
}
