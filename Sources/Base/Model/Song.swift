/// A song as one packed record. The index stores these bytes and replies are written straight from them.
public struct Song: Equatable, Sendable {
    /// The editable form of a song.
    public struct Fields: Equatable, Sendable {
        /// Nil for what is not in the library, such as a stream.
        public var id: SongID?
        public var uri: SongURI
        /// The file that holds the sound, where that is not `uri`: a cue track's.
        public var audioFile: SongURI?
        /// The length is that of the whole file.
        public var metadata: Metadata
        public var range = TimeRange.whole
        /// What a cue sheet says, which outranks the tags of the file.
        public var gain = GainLevels()
        public var modified: Timestamp?
        public var added: Timestamp?
        /// Whether the sound is read from the copy in the data folder.
        public var isCopy = false
        /// The size in bytes of the whole file that holds the sound.
        public var size: Int?

        public init(uri: SongURI, metadata: Metadata = Metadata()) {
            self.uri = uri
            self.metadata = metadata
        }
    }

    /// Offsets of the header's little-endian fields. After the header come the URI, the audio file's URI, and for
    /// each tag value its tag (one byte), size (two) and text.
    @usableFromInline enum Layout {
        @inlinable static var modified: Int { 0 }
        @inlinable static var added: Int { 8 }
        @inlinable static var length: Int { 16 }
        @inlinable static var start: Int { 24 }
        @inlinable static var end: Int { 32 }
        @inlinable static var rate: Int { 40 }
        @inlinable static var uriSize: Int { 44 }
        @inlinable static var audioFileSize: Int { 48 }
        @inlinable static var sample: Int { 52 }
        @inlinable static var channels: Int { 53 }
        @inlinable static var isCopy: Int { 54 }
        @inlinable static var id: Int { 55 }
        @inlinable static var fileSize: Int { 63 }
        @inlinable static var bitRate: Int { 71 }
        @inlinable static var soundKey: Int { 73 }
        @inlinable static var isCompilation: Int { 81 }
        @inlinable static var side: Int { 82 }
        @inlinable static var trackOnSide: Int { 83 }
        @inlinable static var gain: Int { 84 }
        @inlinable static var taggedGain: Int { 92 }
        @inlinable static var taggedRating: Int { 100 }
        @inlinable static var beatsPerMinute: Int { 101 }
        @inlinable static var size: Int { 103 }
        @inlinable static var absent: Int64 { .min }
    }

    public private(set) var packed: [UInt8]

    public init(_ fields: Fields) {
        var bytes: [UInt8] = []
        func append(_ number: some FixedWidthInteger) { withUnsafeBytes(of: number.littleEndian) { bytes += $0 } }
        let uri = fields.uri.text.bytes
        let audioFile = fields.audioFile?.text.bytes ?? []
        let metadata = fields.metadata
        bytes.reserveCapacity(
            metadata.tags.reduce(Layout.size + uri.count + audioFile.count) { $0 + 3 + $1.value.bytes.count })
        append(fields.modified ?? Layout.absent)
        append(fields.added ?? Layout.absent)
        append(metadata.length?.microseconds ?? Layout.absent)
        append(fields.range.start.microseconds)
        append(fields.range.end?.microseconds ?? Layout.absent)
        append(UInt32(clamping: metadata.format?.rate ?? 0))
        append(UInt32(uri.count))
        append(UInt32(audioFile.count))
        append(metadata.format?.sample.rawValue ?? 0)
        append(UInt8(clamping: metadata.format?.channels ?? 0))
        append(UInt8(fields.isCopy ? 1 : 0))
        append(Int64(fields.id?.rawValue ?? 0))
        append(Int64(fields.size ?? 0))
        append(UInt16(clamping: metadata.bitRate ?? 0))
        append(Int64(metadata.soundKey ?? 0))
        append(UInt8(metadata.isCompilation ? 1 : 0))
        append(metadata.sideTrack?.side ?? 0)
        append(metadata.sideTrack?.number ?? 0)
        append(fields.gain.packed)
        append(metadata.gain.packed)
        append(UInt8(clamping: metadata.rating))
        append(UInt16(clamping: metadata.beatsPerMinute ?? 0))
        bytes += uri
        bytes += audioFile
        for item in metadata.tags {
            append(item.tag.rawValue)
            append(UInt16(item.value.bytes.count))
            bytes += item.value.bytes
        }
        packed = bytes
    }

    /// A song of which only the name is known.
    public init(uri: SongURI) { self.init(Fields(uri: uri)) }

    public init(packed: [UInt8]) throws(MalformedRecord) {
        self.packed = packed
        try validate()
    }

    /// Reads a record from before songs had ids. Its header ended there, and zeros mean nil in all that follows.
    public init(packedWithoutID old: [UInt8]) throws(MalformedRecord) {
        var packed = old
        packed.insert(contentsOf: repeatElement(0, count: Layout.size - Layout.id), at: min(Layout.id, old.count))
        try self.init(packed: packed)
    }

    /// Becomes another song in the same memory, unless a copy still uses that. A search does this for every row.
    public mutating func load(packed bytes: UnsafeRawBufferPointer) throws(MalformedRecord) {
        packed.replaceSubrange(packed.indices, with: bytes.assumingMemoryBound(to: UInt8.self))
        try validate()
    }

    private func validate() throws(MalformedRecord) {
        guard packed.count >= Layout.size else { throw MalformedRecord() }
        let bytes = packed.span
        var offset = tagsOffset
        while offset + 3 <= bytes.count, bytes[offset] < Tag.count {
            offset += 3 + Int(bytes[offset + 1]) + Int(bytes[offset + 2]) << 8
        }
        guard offset == packed.count else { throw MalformedRecord() }
    }

    public var fields: Fields {
        let values = tags.map { TagValue($0.tag, Text(bytes: $0.value)) }
        var fields = Fields(uri: uri, metadata: Metadata(tags: values, length: time(at: Layout.length), format: format))
        fields.audioFile = uriEnd == tagsOffset ? nil : audioFile
        fields.metadata.isCompilation = isCompilation
        fields.metadata.sideTrack = sideTrack
        fields.range = range
        fields.gain = gain
        fields.modified = modified
        fields.added = added
        fields.isCopy = isCopy
        fields.id = id
        fields.size = size
        fields.metadata.bitRate = bitRate
        fields.metadata.soundKey = soundKey
        fields.metadata.gain = taggedGain
        fields.metadata.rating = taggedRating
        fields.metadata.beatsPerMinute = beatsPerMinute
        return fields
    }

    public func changing(_ change: (inout Fields) -> Void) -> Song {
        var fields = fields
        change(&fields)
        return Song(fields)
    }

    /// As `changing` would, without unpacking the record.
    public mutating func identify(as id: SongID, added: Timestamp?) {
        packed.withUnsafeMutableBytes { bytes in
            bytes.storeBytes(of: Int64(id.rawValue).littleEndian, toByteOffset: Layout.id, as: Int64.self)
            bytes.storeBytes(of: (added ?? Layout.absent).littleEndian, toByteOffset: Layout.added, as: Int64.self)
        }
    }

    @inlinable public var uriRange: Range<Int> { Layout.size..<uriEnd }
    @inlinable public var uriBytes: ArraySlice<UInt8> { packed[uriRange] }
    public var uri: SongURI { SongURI(Text(bytes: uriBytes)) }
    /// The URI as clients see it, which is without a stream's password.
    public var shownURIBytes: ArraySlice<UInt8> {
        let bytes = uriBytes
        let mayBeStream = bytes.starts(with: "http".utf8) { $0.lowercasedASCII == $1 }
        return mayBeStream ? uri.withoutCredentials.text.bytes[...] : bytes
    }
    /// Whether the sound is in another file, as that of a cue sheet's track is.
    @inlinable public var hasOtherAudioFile: Bool { uriEnd != tagsOffset }
    public var audioFile: SongURI { uriEnd == tagsOffset ? uri : SongURI(Text(bytes: packed[uriEnd..<tagsOffset])) }

    @inlinable public var id: SongID? { positive(Int64.self, at: Layout.id).map(SongID.init) }
    /// The size in bytes of the whole of `audioFile`.
    @inlinable public var size: Int? { positive(Int64.self, at: Layout.fileSize) }
    /// The mean of the whole of `audioFile`, in kbit/s.
    @inlinable public var bitRate: Int? { positive(UInt16.self, at: Layout.bitRate) }
    /// That of the whole of `audioFile`; see `Metadata.soundKey`.
    public var soundKey: Int? { positive(Int64.self, at: Layout.soundKey) }
    @inlinable public var isCompilation: Bool { packed[Layout.isCompilation] != 0 }
    public var sideTrack: SideTrack? { SideTrack(side: packed[Layout.side], number: packed[Layout.trackOnSide]) }
    public var gain: GainLevels { GainLevels(packed: load(Int64.self, at: Layout.gain)) }
    /// What the tags of `audioFile` say.
    public var taggedGain: GainLevels { GainLevels(packed: load(Int64.self, at: Layout.taggedGain)) }
    public var taggedRating: Int { Int(packed[Layout.taggedRating]) }
    public var beatsPerMinute: Int? { positive(UInt16.self, at: Layout.beatsPerMinute) }
    public var isCopy: Bool { packed[Layout.isCopy] != 0 }
    @inlinable public var modified: Timestamp? { number(at: Layout.modified) }
    @inlinable public var added: Timestamp? { number(at: Layout.added) }
    @inlinable public var range: TimeRange {
        TimeRange(start: time(at: Layout.start) ?? .zero, end: time(at: Layout.end))
    }
    @inlinable public var hasRange: Bool { number(at: Layout.start) != 0 || number(at: Layout.end) != nil }
    @inlinable public var fileLength: Duration? { time(at: Layout.length) }

    /// How long the song plays.
    @inlinable public var duration: Duration? { microseconds.map { .microseconds($0) } }
    /// The same, without `Duration`'s slow arithmetic.
    @inlinable public var microseconds: Int64? {
        (number(at: Layout.end) ?? number(at: Layout.length)).map { max(0, $0 &- (number(at: Layout.start) ?? 0)) }
    }

    @inlinable public var format: AudioFormat? {
        SampleFormat(rawValue: packed[Layout.sample]).map {
            AudioFormat(
                rate: Int(load(UInt32.self, at: Layout.rate)), sample: $0, channels: Int(packed[Layout.channels]))
        }
    }

    @inlinable var uriEnd: Int { Layout.size + Int(load(UInt32.self, at: Layout.uriSize)) }
    @inlinable var tagsOffset: Int { uriEnd + Int(load(UInt32.self, at: Layout.audioFileSize)) }

    @inlinable func number(at offset: Int) -> Int64? {
        let value = load(Int64.self, at: offset)
        return value == Layout.absent ? nil : value
    }

    /// For the fields in which zero stands for nil.
    @inlinable func positive<Number: FixedWidthInteger & BitwiseCopyable>(_: Number.Type, at offset: Int) -> Int? {
        let value = load(Number.self, at: offset)
        return value > 0 ? Int(value) : nil
    }

    @inlinable func time(at offset: Int) -> Duration? { number(at: offset).map { .microseconds($0) } }

    @inlinable func load<Number: FixedWidthInteger & BitwiseCopyable>(_: Number.Type, at offset: Int) -> Number {
        Number(littleEndian: packed.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: Number.self) })
    }
}
