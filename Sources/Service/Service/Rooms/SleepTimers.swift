import Model
import Platform
import Playback

/// When a room is to pause by itself.
public enum SleepTime: Sendable {
    case after(Duration)
    /// At the end of whichever song plays.
    case endOfSong
}

/// Pauses rooms whose listeners have gone to sleep. A timer ends with the server.
@EventLoop
final class SleepTimers {
    private struct Timer {
        /// Nil for the end of the song.
        let deadline: ContinuousClock.Instant?
        var task: Task<Void, any Error>?
    }

    /// The pause comes this much before a song's end, so that nothing of the next is heard.
    private static let margin = Duration.milliseconds(150)
    /// How soon to look again at a song whose length is not known yet.
    private static let retry = Duration.seconds(1)

    private let partitions: Partitions
    private let events: Broadcaster<Event>
    /// By room.
    private var timers: [Text: Timer] = [:]

    init(partitions: Partitions, events: Broadcaster<Event>) {
        self.partitions = partitions
        self.events = events
    }

    func time(in room: Text) -> SleepTime? {
        timers[room].map { $0.deadline.map { .after(max(.zero, ContinuousClock.now.duration(to: $0))) } ?? .endOfSong }
    }

    func set(_ time: SleepTime?, in room: Text) {
        timers.removeValue(forKey: room)?.task?.cancel()
        switch time {
        case .after(let duration): timers[room] = Timer(deadline: .now + duration)
        case .endOfSong: timers[room] = Timer(deadline: nil)
        case nil: break
        }
        arm(room)
        events.send(.room(name: room, .options))
    }

    /// A seek, a pause or another song moves the song's end.
    func follow(_ event: PartitionEvent) {
        if case .changed(let room, let changes) = event, changes.contains(.player) { arm(room) }
    }

    private func arm(_ room: Text) {
        guard let timer = timers[room] else { return }
        timer.task?.cancel()
        timers[room]?.task = Task {
            while let wait = remainingTime(of: timer, in: room), !Task.isCancelled {
                guard wait > .zero else { return try await expire(room) }
                try await Task.sleep(for: wait)
            }
        }
    }

    /// Nil while the end of a song is not coming nearer.
    private func remainingTime(of timer: Timer, in room: Text) -> Duration? {
        if let deadline = timer.deadline { return ContinuousClock.now.duration(to: deadline) }
        guard let partition = partitions.named(room), partition.state.transport == .play else { return nil }
        guard let progress = partition.progress(in: partition.state), let duration = progress.duration else {
            return Self.retry
        }
        return duration - progress.elapsed - Self.margin
    }

    private func expire(_ room: Text) async throws {
        timers[room] = nil
        events.send(.room(name: room, .options))
        try await partitions.named(room)?.edit { $0.setPaused(true) }
    }
}

extension Room {
    /// Nil unless a timer runs.
    public var sleepTime: SleepTime? { session.service.sleepTimers.time(in: name) }

    public func setSleepTime(_ time: SleepTime?) throws(ServiceError) {
        try session.require(.player)
        session.service.sleepTimers.set(time, in: name)
    }
}
