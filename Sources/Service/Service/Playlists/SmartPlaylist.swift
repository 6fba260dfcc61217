import Library
import Listening
import Model
import PlaylistFormats
import Store

/// A playlist whose songs follow from rules.
public struct SmartPlaylist: Sendable {
    enum Origin {
        /// A ready-made list or a mix. One that is personal shows what the user has played or loves.
        case builtIn(isPersonal: Bool)
        case file(SmartPlaylistFile)
        case saved(SmartPlaylistRepository.Entry)
    }

    /// No stored playlist has the same.
    public internal(set) var name: Text
    public let modified: Timestamp

    let origin: Origin
    let rules: Result<SmartRules, ServiceError>

    public var isReadyMade: Bool { if case .builtIn = origin { true } else { false } }
    /// Whether it was made through rondo, which can therefore change it.
    public var isEditable: Bool { saved != nil }
    public var title: Text { isReadyMade ? (try? rules.get().name) ?? name : name }
    public var comment: Text { (try? rules.get().comment) ?? "" }

    var file: SmartPlaylistFile? { if case .file(let file) = origin { file } else { nil } }
    var saved: SmartPlaylistRepository.Entry? { if case .saved(let entry) = origin { entry } else { nil } }
}

extension SmartPlaylist {
    init(_ list: ReadyList) {
        self.init(
            name: Text(list.rawValue), modified: .now, origin: .builtIn(isPersonal: true),
            rules: .success(list.rules(now: .now)))
    }

    init(_ mix: Mix) {
        self.init(
            name: mix.name, modified: .now, origin: .builtIn(isPersonal: mix.isPersonal), rules: .success(mix.rules))
    }

    init?(builtIn name: Text) {
        if let list = ReadyList(rawValue: name.string) {
            self.init(list)
        } else if let mix = Mix(named: name) {
            self.init(mix)
        } else {
            return nil
        }
    }

    /// It has the name that its file gives it, or else that of the file.
    init(_ file: SmartPlaylistFile, rules: Result<SmartRules, ServiceError>) {
        let name = (try? rules.get().name) ?? file.path.stem
        self.init(name: name, modified: file.modified, origin: .file(file), rules: rules)
    }

    init(_ entry: SmartPlaylistRepository.Entry, tags: TagSet) {
        self.init(
            name: entry.name, modified: entry.modified, origin: .saved(entry),
            rules: Self.parse(entry.rules, tags: tags))
    }

    static func parse(_ rules: Text, tags: TagSet) -> Result<SmartRules, ServiceError> {
        Result { try NSP.parse(rules.bytes, now: .now, tags: tags) }.mapError {
            ServiceError(.invalid, "Bad rules: \($0)")
        }
    }
}
