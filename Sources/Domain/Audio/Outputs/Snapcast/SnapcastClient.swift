import Glibc
import Model
import Platform

/// A snapclient's connection, which never blocks.
final class SnapcastClient {
    /// A client asks for the time every second.
    static let longestSilence = Duration.seconds(30)
    private static let largestMessage = 64 << 10
    /// Older sound would be too late to be played.
    private static let longestBacklogSeconds = 2

    private let socket: File
    private let format: AudioFormat
    private var unread: [UInt8] = []
    private var unsent: [UInt8] = []
    private var hasGreeted = false
    private var lastHeard = Moment.now
    private var isBroken = false

    init(_ socket: File, format: AudioFormat) {
        self.socket = socket
        self.format = format
        // A delayed answer about the time would put this room out of step.
        socket.enable(TCP_NODELAY, at: Int32(IPPROTO_TCP))
    }

    var isGone: Bool { isBroken || Moment.now - lastHeard > Self.longestSilence }

    var pollRequest: pollfd {
        pollfd(fd: socket.descriptor, events: Int16(unsent.isEmpty ? POLLIN : POLLIN | POLLOUT), revents: 0)
    }

    /// Answers what has arrived, and sends what is waiting.
    func serve() {
        var bytes = [UInt8](repeating: 0, count: 4096)
        let count = recv(socket.descriptor, &bytes, bytes.count, Int32(MSG_DONTWAIT))
        if count == 0 || count < 0 && errno != EAGAIN { isBroken = true }
        unread += bytes.prefix(max(0, count))
        while !isBroken, let header = SnapcastMessage.Header(unread) {
            isBroken = header.bodySize > Self.largestMessage
            let size = SnapcastMessage.Header.size + header.bodySize
            guard unread.count >= size else { break }
            unread.removeFirst(size)
            answer(header)
        }
        flush()
    }

    /// A client that has fallen behind misses it.
    func offer(_ chunk: SnapcastMessage) { if hasGreeted { send(chunk) } }

    private func answer(_ header: SnapcastMessage.Header) {
        lastHeard = .now
        if header.kind == .time {
            send(.time(answering: header, receivedAt: lastHeard))
        } else if header.kind == .hello, !hasGreeted {
            hasGreeted = true
            send(.settings(answering: header))
            send(.codec(for: format))
        }
    }

    private func send(_ message: SnapcastMessage) {
        guard unsent.count < Self.longestBacklogSeconds * format.rate * format.frameSize else { return }
        unsent += message.bytes(sentAt: .now)
        flush()
    }

    private func flush() {
        guard !unsent.isEmpty, !isBroken else { return }
        let count = Glibc.send(socket.descriptor, unsent, unsent.count, Int32(MSG_DONTWAIT | MSG_NOSIGNAL))
        if count >= 0 { unsent.removeFirst(count) } else if errno != EAGAIN { isBroken = true }
    }
}
