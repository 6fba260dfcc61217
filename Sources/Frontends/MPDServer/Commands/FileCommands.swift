import MPDProtocol
import Model
import Platform
import Service

/// Commands that look at files rather than at the index.
let fileCommands: [Command] = [
    Command("listfiles", needs: .read, arity: 0...1, run: listFiles),
    Command("readcomments", needs: .read, arity: 1...1, run: readComments),
    Command("albumart", needs: .read, arity: 2...2, run: albumArt),
    Command("readpicture", needs: .read, arity: 2...2, run: readPicture),
    Command("getfingerprint", needs: .read, arity: 1...1) { arguments, client in
        client.reply.field("chromaprint", try await client.session.files.fingerprint(of: arguments.next()))
    },
]

@EventLoop private func listFiles(_ arguments: inout Arguments, _ client: Client) async throws {
    try await client.stream(client.session.files.list(arguments.nextIfPresent() ?? "/")) { reply, item in
        reply.field(item.status.kind == .file ? "file" : "directory", item.name)
        if item.status.kind == .file { reply.field("size", item.status.size) }
        reply.field("Last-Modified", time: item.status.modified)
    }
}

@EventLoop private func readComments(_ arguments: inout Arguments, _ client: Client) async throws {
    try await client.stream(client.session.files.comments(of: arguments.next())) { reply, comment in
        let name = comment.name.bytes
        let value = comment.value.bytes
        let isKey =
            name.first?.isLetter == true && name.allSatisfy { $0.isLetter || $0.isDigit || $0 == "_" || $0 == "-" }
        // A client would take these two for the start of binary data and of an error.
        let isReserved = comment.name == "binary" || comment.name.hasPrefix("ACK")
        guard isKey, !isReserved, name.count <= 100, !value.contains(where: \.isControl) else { return }
        reply.field(named: comment.name, comment.value.asLine(limit: 3990 - name.count).bytes[...])
    }
}

// A transfer's first chunk reads the file, so that it shows the picture as it is now.

@EventLoop private func albumArt(_ arguments: inout Arguments, _ client: Client) async throws {
    let name = try arguments.next()
    let offset = try arguments.next().unsigned()
    guard let picture = try await client.session.files.folderPicture(of: name, isFresh: offset == 0) else {
        throw Ack(.noExist, "No file exists")
    }
    try send(picture, from: offset, client)
}

@EventLoop private func readPicture(_ arguments: inout Arguments, _ client: Client) async throws {
    let name = try arguments.next()
    let offset = try arguments.next().unsigned()
    guard let picture = try await client.session.files.embeddedPicture(of: name, isFresh: offset == 0) else { return }
    try send(picture, from: offset, client)
}

@EventLoop private func send(_ picture: Picture, from offset: Int, _ client: Client) throws {
    guard offset <= picture.data.count else { throw Ack(.argument, "Offset too large") }
    if let file = picture.file { client.reply.field("file", file.text) }
    client.reply.field("size", picture.data.count)
    if let type = picture.mimeType { client.reply.field("type", type.asLine(limit: 255)) }
    // A chunk waits in memory until it is read. Once many do, further ones are small, and clients ask more often.
    let isCrowded = client.preferences.binaryLimit > 64 << 10 && client.server.unsentBytes > 32 << 20
    client.reply.binary(picture.data[offset...].prefix(isCrowded ? 64 << 10 : client.preferences.binaryLimit))
}
