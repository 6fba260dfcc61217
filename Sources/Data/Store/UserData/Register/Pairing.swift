import Model

/// One reason to take a file for a song.
struct PairingRule {
    /// Equal for the two; nil where the rule does not apply.
    let key: (RegisteredSong) -> Int?
    /// A song in another music folder has not moved, so only such a rule applies to it.
    var isAboutPath = false
    var accepts: (_ song: RegisteredSong, _ file: RegisteredSong) -> Bool = { _, _ in true }
}

/// The pairs that have been made, and what is left to pair.
struct Pairing {
    var songs: [RegisteredSong]
    var files: [RegisteredSong]
    private(set) var moves: [MoveMatcher.Move] = []
    /// The songs that some file could have been.
    private(set) var contested: Set<SongID> = []

    init(songs: [RegisteredSong], files: [RegisteredSong]) {
        self.songs = songs
        self.files = files
    }

    mutating func apply(_ rule: PairingRule) {
        if songs.isEmpty || files.isEmpty { return }
        let filesByKey = Dictionary(grouping: files, by: rule.key)
        let eligible = songs.filter { rule.isAboutPath || $0.state != .shelved }
        var found: [MoveMatcher.Move] = []
        for case (let key?, let group) in Dictionary(grouping: eligible, by: rule.key) {
            guard let sameKey = filesByKey[key] else { continue }
            // When a whole library moves, nearly every song has one file to itself.
            if group.count == 1, sameKey.count == 1 {
                guard rule.accepts(group[0], sameKey[0]) else { continue }
                contested.insert(group[0].id)
                found.append(MoveMatcher.Move(song: group[0], file: sameKey[0]))
                continue
            }
            let claimants = group.filter { song in sameKey.contains { rule.accepts(song, $0) } }
            var wanted = sameKey.filter { file in claimants.contains { rule.accepts($0, file) } }
            contested.formUnion(claimants.map(\.id))
            var leaving = claimants.filter { $0.state == .leaving }
            found += Self.pairByPathEnds(&leaving, &wanted, rule)
            // While a song that has only just left is unpaired, one that went earlier would be a guess.
            var earlier = leaving.isEmpty ? claimants.filter { $0.state != .leaving } : []
            found += Self.pairByPathEnds(&earlier, &wanted, rule)
        }
        Self.remove(found, from: &songs, &files)
        moves += found
    }

    /// The longer the end of the path that two have in common, the sooner they are paired.
    private static func pairByPathEnds(
        _ songs: inout [RegisteredSong], _ files: inout [RegisteredSong], _ rule: PairingRule
    )
        -> [MoveMatcher.Move]
    {
        var moves: [MoveMatcher.Move] = []
        let hasTies = songs.count > 1 || files.count > 1
        let deepest = hasTies ? files.map(\.uri.components.count).max() ?? 0 : 0
        for depth in (0...deepest).reversed() where !songs.isEmpty && !files.isEmpty {
            func end(of song: RegisteredSong) -> [Text] { depth == 0 ? [] : song.uri.components.suffix(depth) }
            let filesByEnd = Dictionary(grouping: files, by: end)
            let found = Dictionary(grouping: songs, by: end).compactMap { end, songs -> MoveMatcher.Move? in
                guard songs.count == 1, let files = filesByEnd[end], files.count == 1 else { return nil }
                return rule.accepts(songs[0], files[0]) ? MoveMatcher.Move(song: songs[0], file: files[0]) : nil
            }
            remove(found, from: &songs, &files)
            moves += found
        }
        // Of twins that came one after another, the later ones were copies.
        guard files.count == 1, let oldest = songs.min(by: { $0.round < $1.round }),
            songs.count(where: { $0.round == oldest.round }) == 1, rule.accepts(oldest, files[0])
        else { return moves }
        songs.removeAll { $0.id == oldest.id }
        return moves + [MoveMatcher.Move(song: oldest, file: files.removeLast())]
    }

    private static func remove(
        _ moves: [MoveMatcher.Move], from songs: inout [RegisteredSong], _ files: inout [RegisteredSong]
    ) {
        let paired = Set(moves.flatMap { [$0.song.id, $0.file.id] })
        songs.removeAll { paired.contains($0.id) }
        files.removeAll { paired.contains($0.id) }
    }
}
