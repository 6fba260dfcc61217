import Model

extension Reply {
    /// Writes the song with those of its tags that the client wants.
    public mutating func song(_ song: Song, tags: TagSet) {
        // A tag value of three packed bytes can take a line of thirty.
        write(atMost: 10 * song.packed.count + 6 * Self.shortLine) { writer in
            // Only a song from outside the library, which has no date, can have a password in its name.
            writer.field("file") { writer in
                guard song.added == nil else { return writer.put(song.packed.span.extracting(song.uriRange)) }
                let shown = song.shownURIBytes
                writer.put(shown.span)
            }
            // Outside the library, the name could hold a password or show the server's folders.
            if song.hasOtherAudioFile, song.audioFile.isInLibrary {
                let name = song.audioFile.text.bytes
                writer.field("RealUri") { $0.put(name.span) }
            }
            if song.hasRange {
                writer.field("Range") { writer in
                    writer.put(song.range.start)
                    writer.put("-")
                    if let end = song.range.end { writer.put(end) }
                }
            }
            if let modified = song.modified { writer.field("Last-Modified") { $0.put(time: modified) } }
            if let added = song.added { writer.field("Added") { $0.put(time: added) } }
            if let format = song.format { writer.field("Format") { $0.put(format) } }
            song.forEachValue(of: tags) { tag, value in writer.field(tag.key) { $0.put(value) } }
            if let microseconds = song.microseconds {
                writer.field("Time") { $0.put(number: Int((microseconds / 500_000 + 1) / 2)) }
                writer.field("duration") { $0.put(microseconds: microseconds) }
            }
        }
    }

    public mutating func entry(_ entry: QueueEntry, at position: Int, tags: TagSet) {
        song(entry.song, tags: tags)
        field("Pos", position)
        field("Id", entry.id)
        if entry.priority != 0 { field("Prio", entry.priority) }
    }

    /// Without `tags`, only the name.
    public mutating func entry(_ entry: LibraryEntry, tags: TagSet?) {
        switch entry {
        case .song(let song):
            if let tags {
                self.song(song, tags: tags)
            } else {
                field("file", span: song.packed.span.extracting(song.uriRange))
            }
        case .folder(let uri, let modified):
            field("directory", uri.text)
            if tags != nil { field("Last-Modified", time: modified) }
        case .playlist(let uri, let modified):
            field("playlist", uri.text)
            if tags != nil { field("Last-Modified", time: modified) }
        }
    }

    public mutating func totals(songs: Int, playTime: Duration) {
        field("songs", songs)
        field("playtime", playTime.components.seconds)
    }
}

extension Duration {
    public var roundedSeconds: Int64 { (microseconds + 500_000) / 1_000_000 }
}
