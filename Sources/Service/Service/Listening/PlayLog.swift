import Model
import Platform
import Scrobbling
import Store

/// The one way in for plays and skips, whether they come from a room, the page or an app.
@EventLoop
struct PlayLog {
    let userData: UserData
    let scrobblers: Scrobblers
    let events: Broadcaster<Event>

    /// Those that are known already are passed over.
    func record(_ reports: [PlayRepository.Report], of user: UserID) async throws {
        let services = scrobblers.of(user).map(\.account.service)
        guard try await userData.plays(of: user).count(reports, now: .now, scrobblingTo: services) else { return }
        for scrobbler in scrobblers.of(user) { scrobbler.noteNewListens() }
        events.sendStickers(of: user)
    }

    func announce(_ song: Song, of user: UserID) {
        for scrobbler in scrobblers.of(user) { scrobbler.announce(song) }
    }
}

extension Broadcaster<Event> {
    /// Those who listen see the owner's stickers, and must not learn when others play something.
    func sendStickers(of user: UserID) { send(user == .owner ? .stickers : .ownData(of: user, .sticker)) }

    func sendPlaylists(of user: UserID) { send(user == .owner ? .playlists : .ownData(of: user, .storedPlaylist)) }
}
