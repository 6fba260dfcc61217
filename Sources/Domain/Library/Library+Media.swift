import Codecs
import Helpers
import Model
import Platform
import Tags

// What the library reads from songs' files on demand. Each call opens its file through `SourceMap.open`, and has a
// helper process read it.
extension Library {
    /// Reads a song that a local client names by its absolute path. The song remembers the file that was checked, and
    /// plays no other.
    public func song(outside uri: SongURI, rule: FileRule) async throws -> Song {
        let reference = FileReference.outside(uri, rule)
        let file = try await runBlocking(on: music.disk(of: reference), atMost: Self.patience) { [music] in
            try music.locate(reference)
        }
        let realPath = SongURI(file.realPath.text)
        var fields = Song.Fields(uri: uri, metadata: try await metadata(of: [.admitted(realPath)])[0].get())
        fields.metadata.tags.removeAll { !tags.has($0.tag) }
        fields.modified = file.status.modified
        if realPath != uri { fields.audioFile = realPath }
        return Song(fields)
    }

    /// One result for each file, in order.
    public func metadata(of files: [FileReference]) async -> [Result<Metadata, TagError>] {
        await tagReader.metadata(of: files.map(music.opener))
    }

    /// The file's fields under their own names, in the file's order. Values may hold line breaks.
    public func comments(of file: FileReference) async throws(TagError) -> [(name: Text, value: Text)] {
        try await tagReader.comments(of: music.opener(of: file))
    }

    /// The first picture that is embedded in a song's file.
    public func picture(in file: FileReference) async throws(TagError) -> Picture? {
        try await tagReader.picture(of: music.opener(of: file))
    }

    /// `file` is a song or an image file.
    public func thumbnail(of file: FileReference, edge: Thumbnail.Edge) async throws(TagError) -> Thumbnail {
        try await tagReader.thumbnail(of: music.opener(of: file), edge: edge)
    }

    /// The acoustic fingerprint that AcoustID looks songs up by. The song may be a stream.
    public func fingerprint(of song: Song) async throws -> Text {
        let input = song.uri.isStream ? InputOpener(stream: song.uri) : opener(of: song)
        return try await soundReader.fingerprint(of: input, range: song.range)
    }

    /// How many songs can be analysed at once.
    public var analysisParallelism: Int { analyst.parallelism }

    /// Decodes all of the song.
    public func analysis(of song: Song) async throws(TagError) -> SoundAnalysis {
        let analysis = try await analyst.analysis(of: opener(of: song), range: song.range)
        // It is kept under the key of the sound that the index knows, and the file may be another by now.
        guard try await metadata(of: [FileReference(audioOf: song)])[0].get().soundKey == song.soundKey else {
            throw TagError("The file has changed since it was scanned", isTransient: true)
        }
        return analysis
    }

    /// The songs whose files are on this machine's own disks, where reading them costs no download.
    public func onLocalDisks(_ songs: [Song]) async -> [Song] {
        let music = music
        var local: [Song] = []
        for (disk, songs) in Dictionary(grouping: songs, by: { music.disk(of: FileReference(audioOf: $0)) }) {
            // A disk that does not answer is left alone.
            let found = try? await runBlocking(on: disk, atMost: Self.patience) {
                disk.isOnLocalDisk ? songs.filter { $0.isCopy || music.path(of: $0.audioFile).isOnLocalDisk } : []
            }
            local += found ?? []
        }
        return local
    }

    func isSilent(_ song: Song) async throws(TagError) -> Bool {
        try await tagReader.silence(of: opener(of: song), range: song.range).isTotal
    }

    /// The song's file as it is; for a track of a cue sheet, the whole file.
    public func original(of song: Song) async throws -> ByteSource {
        try await soundReader.rendition(of: opener(of: song), as: .original, mediaType: song.mediaType)
    }

    /// The song as a 16-bit WAV file, which every browser plays.
    public func wave(of song: Song) async throws -> ByteSource {
        let plan = RenditionPlan.wave(song.range, duration: try knownDuration(of: song))
        return try await soundReader.rendition(of: opener(of: song), as: plan, mediaType: "audio/wav")
    }

    /// The song from `start` on, as `Encoding.choose` has decided. An MP3 has a size, and any part of it can be read.
    public func transcode(_ song: Song, as encoding: Encoding, from start: Duration = .zero) async throws -> ByteSource
    {
        let duration = try knownDuration(of: song)
        let skipped = min(max(.zero, start), duration)
        let range = TimeRange(start: song.range.start + skipped, end: song.range.end)
        let plan = RenditionPlan.transcode(range, duration: duration - skipped, encoding)
        return try await soundReader.rendition(of: opener(of: song), as: plan, mediaType: encoding.codec.mediaType)
    }

    /// A station's sound, for as long as it is read.
    public func transcode(stream address: SongURI, as encoding: Encoding) async throws -> ByteSource {
        let plan = RenditionPlan.transcode(.whole, duration: .zero, encoding)
        return try await soundReader.rendition(
            of: InputOpener(stream: address), as: plan, mediaType: encoding.codec.mediaType)
    }

    func opener(of song: Song) -> InputOpener { music.opener(of: FileReference(audioOf: song)) }

    private func knownDuration(of song: Song) throws(TagError) -> Duration {
        guard let duration = song.duration else { throw TagError("The song's length is unknown") }
        return duration
    }
}
