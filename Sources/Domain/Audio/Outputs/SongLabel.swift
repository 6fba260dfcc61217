import Model

/// What an output is told of the song that it plays.
public struct SongLabel: Equatable, Sendable {
    private(set) var tags: [TagValue] = []
    /// Empty for a stream, whose address may hold a password.
    private var fileName: Text = ""

    public init() {}

    public init(_ song: Song) {
        tags = song.fields.metadata.tags
        fileName = song.uri.isStream ? "" : song.uri.name
    }

    /// "Artist - Title", as radio stations have it. A song with no title goes by its station's or its file's name.
    public var title: Text {
        guard let title = value(of: .title) else { return value(of: .name) ?? fileName }
        return (value(of: .artist).map { $0 + " - " } ?? "") + title
    }

    func value(of tag: Tag) -> Text? { tags.first { $0.tag == tag }?.value }

    func updated(byStream sent: [TagValue]) -> SongLabel {
        var label = self
        label.tags = tags.updated(byStream: sent)
        return label
    }
}

extension [TagValue] {
    /// The tags that a stream has sent. A station keeps the name that its playlist gave it, unless it sends one.
    public func updated(byStream sent: [TagValue]) -> [TagValue] {
        sent.contains { $0.tag == .name } ? sent : sent + filter { $0.tag == .name }
    }
}
