import Helpers
import Library
import Matching
import Model
import Playback
import Store
import Tags

/// Why a session could not do something. Front ends choose their own codes by `kind`, and show `message` as it is.
public struct ServiceError: Error, CustomStringConvertible {
    public enum Kind: Sendable {
        case invalid, notFound, exists, tooLarge, notPlaying
        /// Too many updates are waiting.
        case updatesPending
        /// Too much of the same is going on; another try may succeed.
        case busy
        /// It cannot be done to this thing, or not in its present state.
        case impossible
        /// Nobody may do this, whatever their password.
        case forbidden
        case wrongPassword, needsPermission, needsOwner
        /// It would delete the only copy of something.
        case needsForce
        /// A disk, a file or another part of the system has failed.
        case system
    }

    public let kind: Kind
    public let message: String
    /// The permissions that the caller would need, where that is the cause.
    public let lacking: Permissions

    public init(_ kind: Kind, _ message: String, lacking: Permissions = []) {
        self.lacking = lacking
        self.kind = kind
        self.message = message
    }

    public var description: String { message }

    static func needs(_ lacking: Permissions) -> ServiceError {
        ServiceError(.needsPermission, "This needs a password; log in first", lacking: lacking)
    }

    static let noSuchSong = ServiceError(.notFound, "No such song")
    static let noSuchFolder = ServiceError(.notFound, "No such directory")
}

// The one place where the errors of the layers below get their kinds. MPD's clients know some of the messages.
extension ServiceError {
    public init(_ error: any Error) {
        switch error {
        case let error as ServiceError: self = error
        case let error as PlaybackError: self.init(error)
        case let error as PartitionError: self.init(error)
        case let error as PlaylistError: self.init(error.kind, error.description)
        case let error as SourceError: self.init(Kind(error.kind), error.description)
        case let error as PatternError: self.init(.invalid, error.description)
        case let error as TagError: self.init(error.isTransient ? .system : .notFound, error.description)
        case is TooManyDownloads: self.init(.busy, "\(error)")
        case is NoSuchFolder: self = .noSuchFolder
        case is UpdateQueueIsFull: self.init(.updatesPending, "Update queue is full")
        default: self.init(.system, "\(error)")
        }
    }

    private init(_ error: PlaybackError) {
        switch error {
        case .badPosition: self.init(.invalid, "Bad song index")
        case .unknownEntry: self = .noSuchSong
        case .queueIsFull: self.init(.tooLarge, "Playlist is too large")
        case .notPlaying: self.init(.notPlaying, "Not playing")
        case .notSeekable: self.init(.impossible, "Not seekable")
        case .badStart: self.init(.invalid, "Invalid start offset")
        case .entryIsPlaying: self.init(.forbidden, "Cannot edit the current song")
        case .entryIsLocal: self.init(.forbidden, "Cannot edit tags of local file")
        case .unknownOutput: self.init(.notFound, "No such audio output")
        case .noMixer: self.init(.impossible, "No mixer")
        }
    }

    private init(_ error: PartitionError) {
        switch error {
        case .badName: self.init(.invalid, "bad name")
        case .nameIsTaken: self.init(.exists, "name already exists")
        case .tooMany: self.init(.impossible, "too many partitions")
        case .unknown: self.init(.notFound, "no such partition")
        case .isDefault: self.init(.impossible, "cannot delete the default partition")
        case .hasClients: self.init(.impossible, "partition still has clients")
        case .hasOutputs: self.init(.impossible, "partition still has outputs")
        case .unknownOutput: self.init(.notFound, "No such output")
        }
    }
}

extension PlaylistError {
    fileprivate var kind: ServiceError.Kind {
        switch self {
        case .badName, .badPosition, .badIndex, .badRange: .invalid
        case .missing: .notFound
        case .exists: .exists
        case .tooLarge: .tooLarge
        case .changed: .impossible
        case .malformed: .system
        }
    }
}

extension ServiceError.Kind {
    fileprivate init(_ kind: SourceError.Kind) {
        switch kind {
        case .invalid: self = .invalid
        case .missing: self = .notFound
        case .exists: self = .exists
        case .refused: self = .forbidden
        case .needsForce: self = .needsForce
        }
    }
}
