import Model
import Playback

/// Something that has happened, and is stored already. Each front end tells its clients in its own way.
public enum Event: Sendable {
    /// Songs have come, gone or changed.
    case library
    /// An update job has begun or ended.
    case update
    case playlists
    case stickers
    /// What MPD's clients cannot see has changed: a user's own playlists or stickers, or the stations.
    case ownData(of: UserID?, Changes)
    /// A source has been added or removed.
    case sources
    /// A room has been added or removed.
    case rooms
    case room(name: Text, Changes)
    /// Enough of a song has been heard in a room to count as a play or as a skip.
    case played(Play, room: Text)
}

extension Event {
    init(_ event: PartitionEvent) {
        switch event {
        case .changed(let name, let changes): self = .room(name: name, changes)
        case .played(let name, let play): self = .played(play, room: name)
        case .bookmarked: self = .stickers
        }
    }
}
