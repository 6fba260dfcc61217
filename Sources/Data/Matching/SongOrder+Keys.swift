import Model

extension SongOrder {
    public func key(of song: Song, priority: UInt8 = 0) -> Key {
        switch field {
        case .tag(let tag) where tag == .track || tag == .disc: return .number(Int64(song.number(of: tag)))
        case .tag(let tag):
            let value =
                song.firstValue(of: tag) ?? tag.withFallbacks.first(where: song.has).flatMap(song.firstValue) ?? ""
            return .text(isFolded ? Text(bytes: Folding.ignoringAccents(value.bytes.span)) : value)
        case .modified: return .number(song.modified ?? .min)
        case .added: return .number(song.added ?? .min)
        case .priority: return .number(Int64(priority))
        case .uri: return .text(song.uri.text)
        case .suffix: return .text(song.audioFile.suffix)
        case .number(let number): return .number(Int64(number.value(in: song) ?? .min))
        case .given, .random: return .number(song.id.flatMap(number) ?? 0)
        }
    }

    /// The tags that the key comes from, or nil if it comes from anything else.
    var tags: TagSet? {
        switch field {
        case .tag(let tag): TagSet(tags: tag.withFallbacks)
        case .number(let number): number.tags
        default: nil
        }
    }

    /// Whether a song's id alone decides its key.
    public var goesByID: Bool { number(of: SongID(rawValue: 1)) != nil }

    /// The key, if the song's id alone decides it.
    @inlinable public func number(of song: SongID) -> Int64? {
        switch field {
        case .given(let numbers): return Int64(numbers[song] ?? 0)
        case .random(let seed):
            var generator = SeededGenerator(seed: UInt64(truncatingIfNeeded: seed &+ song.rawValue))
            return Int64(truncatingIfNeeded: generator.next())
        default: return nil
        }
    }
}
