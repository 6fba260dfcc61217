import Model

/// One subject of a list of songs: its distinct values, and which of them each song has.
///
/// Neighbours that have the same values form a *run*, which is stored once. The first value is always the empty text.
public struct TextColumn: Sendable {
    struct Builder {
        private let reader: SubjectReader
        /// Names hardly repeat, and a listing wants them by position.
        private let isOneRunPerSong: Bool
        private var encoder = ValueEncoder()
        private var column = TextColumn()

        init(_ subject: TextCondition.Subject) {
            reader = SubjectReader(subject)
            isOneRunPerSong = subject == .uri
            _ = encoder.code(for: Span())
        }

        /// `song` stands for so many in a row.
        mutating func add(_ song: Song, count: Int) {
            let start = column.codes.count
            let earlier = column.runCount > 0 ? column.codeIndices(ofRun: column.runCount - 1) : 0..<0
            var repeatsEarlier = column.runCount > 0 && !isOneRunPerSong
            _ = reader.hasValue(in: song) { value in
                let twin = earlier.lowerBound + column.codes.count - start
                if twin < start, encoder.values.withValue(Int(column.codes[twin]), { $0.equals(value) }) {
                    column.codes.append(column.codes[twin])
                } else {
                    repeatsEarlier = false
                    column.codes.append(isOneRunPerSong ? encoder.newCode(for: value) : encoder.code(for: value))
                }
                return false
            }
            let end = column.songStarts[column.runCount] &+ UInt32(truncatingIfNeeded: count)
            if repeatsEarlier, column.codes.count - start == earlier.count {
                column.codes.removeLast(earlier.count)
                column.songStarts[column.runCount] = end
            } else {
                column.songStarts.append(end)
                column.codeStarts.append(column.codes.count)
            }
        }

        consuming func finish() -> TextColumn {
            var column = column
            column.values = encoder.values
            return column
        }
    }

    public private(set) var values = ValueList()
    private(set) var codes: [UInt32] = []
    /// Both have one more than there are runs.
    private var songStarts: [UInt32] = [0]
    private var codeStarts = [0]

    var runCount: Int { songStarts.count - 1 }

    @inline(__always) func songs(ofRun run: Int) -> Range<Int> { Int(songStarts[run])..<Int(songStarts[run + 1]) }
    /// Empty for songs that lack the subject.
    @inline(__always) func codeIndices(ofRun run: Int) -> Range<Int> { codeStarts[run]..<codeStarts[run + 1] }

    /// The code of a song's name, in the column of URIs.
    public func code(ofSong position: Int) -> Int { Int(codes[position]) }

    /// Those of `songs` with a value that `matches`, which is asked at most once about each.
    @inline(__always)
    func songs(among songs: SongSet, includesLacking: Bool, where matches: (_ code: Int) throws -> Bool) rethrows
        -> SongSet
    {
        var verdicts = [Bool?](repeating: nil, count: values.count)
        var found = songs.emptied
        let hasAll = songs.count == songStarts[runCount]
        for run in 0..<runCount {
            let members = self.songs(ofRun: run)
            guard hasAll || songs.hasAny(in: members) else { continue }
            let indices = codeIndices(ofRun: run)
            if indices.isEmpty, includesLacking { found.insert(members) }
            for index in indices {
                let code = Int(codes[index])
                let verdict = try verdicts[code] ?? matches(code)
                verdicts[code] = verdict
                guard verdict else { continue }
                found.insert(members)
                break
            }
        }
        return found.intersection(songs)
    }
}
