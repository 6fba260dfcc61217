/// Why a song cannot be decoded or an output cannot play, in words for the user.
public struct AudioError: Error, Equatable, CustomStringConvertible {
    public let description: String

    public init(_ description: String) { self.description = description }

    static let truncated = AudioError("The file ends too early")
    static let connectionLost = AudioError("The connection was lost")
    static let noSound = AudioError("The server sent bytes that hold no sound")
    static let timedOut = AudioError("Connection timed out")
    static let damaged = AudioError("The file is damaged")
}
