extension Song {
    /// Walks the packed tag values without copying them.
    public struct Tags: Sequence, IteratorProtocol {
        @usableFromInline let song: Song
        @usableFromInline var offset: Int

        @inlinable init(_ song: Song) {
            self.song = song
            offset = song.tagsOffset
        }

        @inlinable public mutating func next() -> (tag: Tag, value: ArraySlice<UInt8>)? {
            guard offset < song.packed.count, let tag = Tag(rawValue: song.packed[offset]) else { return nil }
            let start = offset + 3
            offset = start + Int(song.load(UInt16.self, at: offset + 1))
            return (tag, song.packed[start..<offset])
        }
    }

    @inlinable public var tags: Tags { Tags(self) }

    @inlinable public func firstValue(of tag: Tag) -> ArraySlice<UInt8>? { tags.first { $0.tag == tag }?.value }

    /// The number that a value such as "3" or "3/12" begins with; zero if there is none.
    public func number(of tag: Tag) -> Int {
        (firstValue(of: tag) ?? []).prefix(while: \.isDigit).prefix(9).reduce(0) { $0 * 10 + Int($1 - 0x30) }
    }
}
