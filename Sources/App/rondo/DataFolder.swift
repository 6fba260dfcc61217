import Glibc
import Model
import Platform

/// The files that the program itself keeps in the data folder.
struct DataFolder {
    let path: FilePath

    var userData: FilePath { path.appending("user.db") }
    var devicePasswords: FilePath { path.appending("device-passwords") }
    var scrobbleLogins: FilePath { path.appending("scrobble-logins") }
    var browserLogins: FilePath { path.appending("browser-logins") }
    var authority: FilePath { path.appending("authority.pem") }
    private var playlistNote: FilePath { path.appending("playlist-folder") }

    /// The last server's `playlist_directory`, so that a backup finds it without the configuration.
    var playlistFolder: FilePath? {
        (try? File(reading: playlistNote).readAll(limit: 1 << 20)).map(FilePath.init(bytes:))
    }

    func note(playlistFolder folder: FilePath?) {
        guard folder != playlistFolder else { return }
        do {
            if let folder { try playlistNote.replaceContent(with: folder.bytes) } else { try playlistNote.remove() }
            DelayedSync.schedule(path)
        } catch {
            Log.warning("\(error)")
        }
    }

    /// The first start makes one up.
    func ownerPassword() throws -> Text {
        let path = path.appending("owner-password")
        let stored = try? File(reading: path).readAll(limit: 1 << 20).split { $0 <= 0x20 }.first
        if let password = stored.flatMap({ Text(validating: $0) }) { return password }
        let password = Text.randomPassword(length: 24)
        let file = try File(path, flags: O_WRONLY | O_CREAT | O_TRUNC, mode: 0o600)
        try file.write(password.bytes + [0x0A])
        try file.synchronize()
        DelayedSync.schedule(self.path)
        return password
    }

    /// Creates the folder if need be. It is this process's as long as the result is kept.
    func lock(orElse cure: String) throws -> File {
        do {
            try path.createFolder(mode: 0o700)
            let file = try File(path.appending("lock"), flags: O_RDWR | O_CREAT, mode: 0o600)
            try systemCall("cannot lock \(path)") { flock(file.descriptor, LOCK_EX | LOCK_NB) }
            return file
        } catch  where error.code == EWOULDBLOCK {
            throw StartError("the data folder \(path) is locked by another rondo; \(cure)")
        } catch {
            throw StartError("\(error); choose a data folder that can be written with --data")
        }
    }
}
