import CSystemd
import Glibc
import Model
import Platform
import Service

/// Tells logind that the machine is not idle while any room plays, so that it does not go to sleep by itself.
@EventLoop
public final class IdleInhibitor {
    private static let logind = Bus.Object(
        service: "org.freedesktop.login1", path: "/org/freedesktop/login1", interface: "org.freedesktop.login1.Manager")

    private let bus: Bus
    private let rooms: Rooms
    private var subscription: Subscription?
    /// Nil while nothing plays. The lock is a file, and lasts until that is closed with this task's result.
    private var lock: Task<PassedFile?, Never>?

    /// Nil if there is no system bus. It lives until `close`.
    public init?(of service: Service) {
        guard let session = service.ownerSession(for: .local(user: geteuid())), let bus = Bus(sd_bus_open_system) else {
            Log.warning("inhibit_idle has no effect, since there is no system bus")
            return nil
        }
        self.bus = bus
        rooms = session.rooms
        subscription = service.events.listen { [weak self] event in
            switch event {
            case .room(_, let changes) where changes.contains(.player): self?.follow()
            case .rooms: self?.follow()
            default: break
            }
        }
        follow()
    }

    public func close() {
        subscription = nil
        lock = nil
        bus.close()
    }

    private func follow() {
        // The owner's session is refused nothing.
        let isPlaying = try? rooms.names().contains { try rooms.named($0)?.state.transport == .play }
        lock = isPlaying == true ? lock ?? Task { await takeLock() } : nil
    }

    private func takeLock() async -> PassedFile? {
        do {
            let reply = try await bus.call(
                Self.logind, "Inhibit", .text("idle"), .text("rondo"), .text("Playing music"), .text("block"))
            if case .file(let lock) = reply.first { return lock }
        } catch {
            Log.warning("logind does not keep the machine awake: \(error)")
        }
        return nil
    }
}
