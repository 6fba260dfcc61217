import MPDProtocol
import Model
import Platform
import Service

let stickerCommands: [Command] = [
    Command("sticker", needs: .admin, arity: .atLeast(3), batch: readSongStickers, run: sticker),
    Command("stickertypes", needs: .admin) { _, client in
        for type in StickerType.all { client.reply.field("stickertype", type.name) }
    },
    Command("stickernames", needs: .admin) { _, client in
        try await client.stream(Set(client.session.stickers.names().map(\.name)).sorted()) { $0.field("name", $1) }
    },
    Command("stickernamestypes", needs: .admin, arity: 0...1) { arguments, client in
        let type = try arguments.nextIfPresent().map(StickerType.init)
        try await client.stream(client.session.stickers.names().filter { type == nil || $0.type == type?.name }) {
            reply, use in
            reply.field("name", use.name)
            reply.field("type", use.type)
        }
    },
]

extension StickerType {
    fileprivate init(named name: Text) throws {
        let tag = Tag(named: name)
        guard let type = Self.all.first(where: { $0.name == tag?.protocolName ?? name }) else {
            throw Ack(.argument, (tag == nil ? "unknown sticker domain " : "unsupported tag: ") + name.quoted.string)
        }
        self = type
    }

    fileprivate func subject(_ text: Text) throws -> StickerSubject {
        switch self {
        case .song: return .song(SongURI(text))
        case .playlist: return .playlist(text)
        case .tag(let tag): return .tag(tag, text)
        case .filter:
            let filter = try Filter(expression: text, folding: .none)
            return .filter(filter, spelling: filter.expression)
        }
    }
}

@EventLoop private func sticker(_ arguments: inout Arguments, _ client: Client) async throws {
    let action = try arguments.next()
    let type = try StickerType(named: arguments.next())
    let target = try arguments.nextShort()
    let stickers = client.session.stickers
    switch (action, arguments.remaining.count) {
    case ("get", 1), ("list", 0):
        let name = arguments.nextIfPresent()
        let found = try await stickers.stickers(on: type.subject(target), named: name)
        if let name, found.isEmpty { throw noSticker(name) }
        try await client.stream(found) { $0.sticker($1.name, $1.value) }
    case ("find", 1...):
        try await find(type, under: target, &arguments, client)
    case ("set", 2):
        let name = try newName(arguments.nextShort())
        let value = try arguments.nextShort(leaving: name.bytes.count)
        try await stickers.set(name, to: value, on: type.subject(target))
    case ("inc", 2), ("dec", 2):
        let name = try newName(arguments.nextShort())
        let amount = try arguments.next().integer()
        try await stickers.add(action == "inc" ? amount : -amount, to: name, on: type.subject(target))
    case ("delete", 0...1):
        let name = arguments.nextIfPresent()
        guard try await stickers.remove(name, from: type.subject(target)) else {
            throw name.map(noSticker) ?? Ack(.noExist, "no stickers found: \(target.quoted)")
        }
    default:
        throw Ack(.argument, "bad request")
    }
}

/// Takes the lines that are `sticker get song` or `sticker list song`.
@EventLoop private func readSongStickers(_ requests: ArraySlice<Request>, _ client: Client) async throws
    -> [(inout Reply) -> Void]
{
    var questions: [(song: SongURI, name: Text?)] = []
    for request in requests {
        let words = request.arguments
        let isGet = words.count == 4 && words[0] == "get"
        let isList = words.count == 3 && words[0] == "list"
        guard request.command == "sticker", isGet || isList, words[1] == "song" else { break }
        questions.append((SongURI(words[2]), isGet ? words[3] : nil))
    }
    if questions.count < 2 { return [] }
    let answers = try await client.session.stickers.stickers(onSongs: questions)
    // A sticker that is missing is reported when its line runs by itself.
    return zip(questions, answers).prefix { question, found in question.name == nil || !found.isEmpty }.map {
        _, found in
        { reply in for (name, value) in found { reply.sticker(name, value) } }
    }
}

private func noSticker(_ name: Text) -> Ack { Ack(.noExist, "no such sticker: \(name.quoted)") }

private func newName(_ name: Text) throws -> Text {
    guard !name.isEmpty else { throw Ack(.argument, "empty sticker name") }
    return name
}

@EventLoop private func find(_ type: StickerType, under prefix: Text, _ arguments: inout Arguments, _ client: Client)
    async throws
{
    let start = type == .song && !prefix.isEmpty && !prefix.hasSuffix("/") ? prefix + "/" : prefix
    var search = StickerSearch(prefix: .init(type: type.name, name: start), name: try arguments.next())
    let window = try arguments.takeWindow()
    if let order = arguments.takeTrailing("sort") {
        search.isDescending = order.hasPrefix("-")
        search.order = try Text(bytes: order.bytes.dropFirst(search.isDescending ? 1 : 0)).choice(
            orElse: "Unknown sort tag \(order.quoted)")
    }
    if let comparison = arguments.nextIfPresent() {
        guard arguments.remaining.count == 1 else { throw Ack(.argument, "bad request") }
        search.condition = (try comparison.choice(orElse: "bad operator \(comparison.quoted)"), try arguments.next())
    }
    let found = try await client.session.stickers.find(search)
    try await client.stream(
        found[window: window], holding: found.reduce(0) { $0 + 96 + $1.subject.bytes.count + $1.value.bytes.count }
    ) { reply, match in
        reply.field(named: type == .song ? "file" : type.name, match.subject.bytes[...])
        reply.sticker(search.name, match.value)
    }
}

extension Reply {
    fileprivate mutating func sticker(_ name: Text, _ value: Text) { field("sticker", name + "=" + value) }
}
