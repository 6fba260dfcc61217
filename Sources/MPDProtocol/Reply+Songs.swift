import Model

extension Reply {
    /// Writes the song with those of its tags that the client wants.
    public mutating func song(_ song: Song, tags: TagSet) {
        field("file", song.shownURIBytes)
        let range = song.range
        if range != .whole {
            field("Range") { reply in
                reply.append(range.start)
                reply.append("-")
                if let end = range.end { reply.append(end) }
            }
        }
        if let modified = song.modified { field("Last-Modified", time: modified) }
        if let added = song.added { field("Added", time: added) }
        if let format = song.format { field("Format", format) }
        for (tag, value) in song.tags where tags.has(tag) { field(named: tag.protocolName, value) }
        if let duration = song.duration {
            field("Time", duration.roundedSeconds)
            field("duration", duration)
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
            if let tags { self.song(song, tags: tags) } else { field("file", song.uriBytes) }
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
