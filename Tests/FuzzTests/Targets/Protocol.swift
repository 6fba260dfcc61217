import MPDProtocol
import Matching
import Model

/// Splits a line, and reads each argument as every kind of number.
func fuzzRequest(_ input: [UInt8]) throws {
    guard let request = try? Request(input[...]) else { return }
    let respelled = request.arguments.reduce(request.command) { $0 + " " + $1.quoted }
    try promise((try? Request(respelled.bytes[...])) == request, "quoting changes \(respelled)")

    var reply = Reply()
    for argument in request.arguments {
        if let number = try? argument.integer() { reply.field("integer", number) }
        if let id = try? argument.entryID() { reply.field("id", id) }
        if let real = try? argument.real() { reply.field("real", real: real) }
        if let range = try? argument.range() { reply.field("count", range.count) }
        if let time = try? argument.seconds() {
            try promise((.zero ... .longestSong).contains(time), "\(argument) is taken for \(time)")
            reply.field("time", time)
        }
        if let range = try? argument.timeRange() { try promiseOrder(of: range) }
    }
}

/// Each line is an argument of `find` and `search`.
func fuzzFilter(_ input: [UInt8]) throws {
    guard Text(validating: input) != nil, !input.contains(0) else { return }
    for folding in [TextCondition.Folding.none, .letterCase, .accents] {
        var arguments = Arguments(input.split(separator: 0x0A).map(Text.init(bytes:)))
        guard let query = try? arguments.takeQuery(folding: folding, allowsPriority: true) else { return }
        _ = query.filter.expression
        _ = songs[window: query.window].map { query.order?.key(of: $0) }

        guard let matcher = try? SongMatcher(query.filter), let opposite = try? SongMatcher(.not(query.filter))
        else { return }
        for song in songs {
            guard let matches = try? matcher.matches(song), let fails = try? opposite.matches(song) else { return }
            try promise(matches != fails, "a filter and its negation agree on \(song.uri)")
        }
    }
}

func promiseOrder(of range: TimeRange) throws(BrokenPromise) {
    let end = range.end ?? .longestSong
    try promise(.zero <= range.start && range.start <= end && end <= .longestSong, "bad range \(range)")
}

private let songs: [Song] = {
    let tags = [TagValue(.artist, "Björk"), TagValue(.artist, "Ёлка"), TagValue(.title, "Jóga"), TagValue(.track, "3")]
    let format = AudioFormat(rate: 44100, sample: .int16, channels: 2)
    var fields = Song.Fields(uri: "a/b.flac", metadata: Metadata(tags: tags, length: .seconds(3), format: format))
    fields.modified = 1_700_000_000
    return [Song(fields), Song(uri: "untagged.mp3")]
}()
