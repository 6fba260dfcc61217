import Configuration
import Glibc
import MPDProtocol
import Model
import Platform

@testable import rondo

/// Sends the input, as one client, to a whole server in this process. `scratch` must hold a folder `music`.
func fuzzCommands(_ input: [UInt8], in scratch: FilePath) throws {
    guard input.split(separator: 0x0A).allSatisfy(staysInside) else { throw OutOfBounds() }
    let server = LiveServer(folder: scratch)
    try server.startIfNeeded()
    try server.reset()
    // Ids are never used twice, so an input says "ID" for that of the first song.
    let firstID = try server.values(of: "Id", in: "playlistinfo 0").first?.bytes ?? []
    _ = try server.exchange(input.replacing("ID".utf8, with: firstID) + [0x0A])
    try promise(try server.values(of: "state", in: "status").count == 1, "the server does not answer")
}

/// No URL, no absolute path, and no command that ends the server or adds a folder to it.
func staysInside(_ line: ArraySlice<UInt8>) -> Bool {
    // A wrong password does no harm, but its delay would be most of the run.
    let barred: [Text] = ["kill", "mount", "sourceadd", "password"]
    if barred.contains(Text(bytes: Request.firstWord(of: line))) { return false }
    return ((try? Request(line))?.arguments ?? []).allSatisfy { argument in
        !argument.hasPrefix("/") && [":/", ".."].allSatisfy { argument.bytes.firstRange(of: $0.utf8) == nil }
    }
}

private struct LiveServer {
    let folder: FilePath

    private var socketPath: FilePath { folder.appending("socket") }

    func startIfNeeded() throws {
        if (try? socketPath.status()) != nil { return }
        var settings = Settings(musicFolder: folder.appending("music"), dataFolder: folder.appending("data"))
        settings.listen = [.socket(socketPath.description)]
        settings.outputs = ["one", "two"].map { OutputSettings(type: "null", name: $0) }
        settings.maximumQueueLength = 100
        let launch = try Launch(settings, environment: [:])
        Task { @EventLoop in
            do { try await Application(launch).run() } catch { Process.fail(error) }
            // The server has taken over Ctrl-C.
            Process.exit(EXIT_SUCCESS)
        }
        while try !values(of: "updating_db", in: "status").isEmpty { usleep(10_000) }
    }

    /// Undoes most of what the last input did, so that a finding replays by itself.
    func reset() throws {
        let playlists = try values(of: "playlist", in: "listplaylists").map { "rm \($0.quoted)" }
        let partitions = try values(of: "partition", in: "listpartitions").dropFirst().map { "delpartition \($0)" }
        let outputs = ["moveoutput one", "moveoutput two", "enableoutput 0", "enableoutput 1"]
        let options = ["random", "repeat", "single", "consume", "crossfade"].map { "\($0) 0" }
        let queue = ["command_list_begin", "clear"] + options + ["add short", "add cue", "command_list_end"]
        _ = try exchange(Array((playlists + outputs + partitions + queue).map { $0 + "\n" }.joined().utf8))
    }

    func values(of key: Text, in command: Text) throws -> [Text] {
        let prefix = (key + ": ").bytes
        return try exchange(command.bytes + [0x0A]).split(separator: 0x0A).filter { $0.starts(with: prefix) }
            .map { Text(bytes: $0.dropFirst(prefix.count)) }
    }

    /// Sends the requests on a new connection, and returns all that comes back.
    func exchange(_ requests: [UInt8]) throws -> [UInt8] {
        let connection = try connect()
        // The server may hang up in the middle of them.
        try? connection.write(requests)
        shutdown(connection.descriptor, Int32(SHUT_WR))
        var replies: [UInt8] = []
        var buffer = [UInt8](repeating: 0, count: 1 << 14)
        while true {
            let count = try? systemCall("cannot read") { read(connection.descriptor, &buffer, 1 << 14) }
            guard let count, count > 0 else { return replies }
            replies += buffer[..<count]
        }
    }

    private func connect() throws -> File {
        let descriptor = try systemCall("no socket") { socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0) }
        let connection = File(owning: descriptor, name: "the server")
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: socketPath.bytes) }
        try systemCall("cannot connect to \(socketPath)") {
            withUnsafeBytes(of: address) {
                Glibc.connect(descriptor, $0.bindMemory(to: sockaddr.self).baseAddress, socklen_t($0.count))
            }
        }
        return connection
    }
}
