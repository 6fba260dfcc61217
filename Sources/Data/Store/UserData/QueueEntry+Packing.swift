import Model

// The stored form of queue entries: URI, priority, flags, and what the flags announce. That is the song's id, its real
// path, and the details that the library cannot supply: the range, the length and the tags by name.
extension QueueEntry {
    private enum Flag {
        static let hasDetails = 1
        /// `Overrides`, shifted by one bit.
        static let overrides = 0b11110
        static let hasID = 1 << 5
        /// The real path of a song outside the library, where its URI leads through a link.
        static let hasRealPath = 1 << 6
        /// The ReplayGain that a cue sheet has given.
        static let hasGain = 1 << 7
        /// The URI is only what follows so many bytes of the one before it.
        static let sharesStart = 1 << 8
    }

    static func pack(_ entries: some Sequence<QueueEntry>) -> [UInt8] {
        var writer = ByteWriter()
        var previous = Song.blank
        for entry in entries {
            let song = entry.song
            let shared = song.uriBytes(sharedWith: previous)
            previous = song
            // Every song of the library has a date, which spares most entries a look at their URI.
            let hasDetails = !entry.overrides.isEmpty || song.added == nil && !song.uri.isInLibrary
            writer.write(song.packed[song.uriRange.dropFirst(shared)])
            writer.write(Int(entry.priority))
            var flags = Int(entry.overrides.rawValue) << 1
            if hasDetails { flags |= Flag.hasDetails }
            if song.id != nil { flags |= Flag.hasID }
            let hasRealPath = hasDetails && song.uri.isAbsolute && song.audioFile != song.uri
            if hasRealPath { flags |= Flag.hasRealPath }
            let gain = hasDetails ? song.gain.packed : 0
            if gain != 0 { flags |= Flag.hasGain }
            if shared > 0 { flags |= Flag.sharesStart }
            writer.write(flags)
            if shared > 0 { writer.write(shared) }
            if let id = song.id { writer.write(id.rawValue) }
            if hasRealPath { writer.write(song.audioFile.text) }
            if gain != 0 { writer.write(Int(gain)) }
            guard hasDetails else { continue }
            writer.write(song.range.start)
            writer.write(song.range.end)
            writer.write(song.fileLength)
            writer.write(song.tags.count { _ in true })
            for (tag, value) in song.tags {
                writer.write(tag.protocolName)
                writer.write(value)
            }
        }
        return writer.bytes
    }

    static func unpack(_ bytes: [UInt8]) throws(MalformedRecord) -> [QueueEntry] {
        var reader = ByteReader(bytes)
        var entries: [QueueEntry] = []
        var uriBytes: [UInt8] = []
        while !reader.isAtEnd {
            let end = try reader.data()
            let priority = try reader.integer()
            let flags = try reader.integer()
            let shared = flags & Flag.sharesStart != 0 ? try reader.integer() : 0
            guard (0...uriBytes.count).contains(shared) else { throw MalformedRecord() }
            uriBytes.replaceSubrange(shared..., with: end)
            guard let uri = Text(validating: uriBytes) else { throw MalformedRecord() }
            var fields = Song.Fields(uri: SongURI(uri))
            if flags & Flag.hasID != 0 { fields.id = SongID(rawValue: try reader.integer()) }
            if flags & Flag.hasRealPath != 0 { fields.audioFile = SongURI(try reader.text()) }
            if flags & Flag.hasGain != 0 { fields.gain = GainLevels(packed: Int64(try reader.integer())) }
            if flags & Flag.hasDetails != 0 {
                fields.range = TimeRange(start: try reader.duration() ?? .zero, end: try reader.duration())
                fields.metadata.length = try reader.duration()
                for _ in 0..<max(0, try reader.integer()) {
                    guard let tag = Tag(named: try reader.text()) else { throw MalformedRecord() }
                    fields.metadata.tags.append(TagValue(tag, try reader.text()))
                }
            }
            var entry = QueueEntry(Song(fields), overrides: Overrides(rawValue: UInt8((flags & Flag.overrides) >> 1)))
            entry.priority = UInt8(clamping: priority)
            entries.append(entry)
        }
        return entries
    }
}

extension Song {
    /// How many bytes both URIs begin with.
    fileprivate func uriBytes(sharedWith other: Song) -> Int {
        packed.withUnsafeBytes { own in
            other.packed.withUnsafeBytes { others in
                // Both begin at the same offset of their records.
                let limit = min(uriRange.upperBound, other.uriRange.upperBound)
                var end = uriRange.lowerBound
                func agree<Word: Equatable & BitwiseCopyable>(in _: Word.Type) -> Bool {
                    end + MemoryLayout<Word>.size <= limit
                        && own.loadUnaligned(fromByteOffset: end, as: Word.self)
                            == others.loadUnaligned(fromByteOffset: end, as: Word.self)
                }
                while agree(in: UInt64.self) { end += 8 }
                while agree(in: UInt8.self) { end += 1 }
                return end - uriRange.lowerBound
            }
        }
    }
}
