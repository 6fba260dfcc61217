import Model
import Platform

public struct UpdateQueueIsFull: Error {}

/// Runs update jobs one after another, in the background.
@EventLoop
public final class Updater {
    private static let maximumWaiting = 32

    private let library: Library
    /// The first is running.
    private var jobs: [(id: Int, scan: Scan)] = []
    private var lastID = 0
    private var worker: Task<Void, Never>?

    /// Called before the job counts as finished, so that a client which waits for that sees all of its effects.
    public var onLibraryChange: (LibraryChange) async -> Void = { _ in }
    public var onChange: (Changes) -> Void = { _ in }

    public init(library: Library) { self.library = library }

    public var runningJob: Int? { jobs.first?.id }

    /// Returns the job's id, which is never zero.
    @discardableResult
    public func update(_ scope: SongURI, rereadsEverything: Bool = false) throws(UpdateQueueIsFull) -> Int {
        guard jobs.count <= Self.maximumWaiting else { throw UpdateQueueIsFull() }
        lastID = lastID % Int(Int32.max) + 1
        jobs.append((lastID, Scan(library: library, scope: scope, rereadsEverything: rereadsEverything)))
        if jobs.count == 1 {
            onChange(.update)
            worker = Task { await work() }
        }
        return lastID
    }

    /// Does not wait: a scan may be stuck on a share, and what it has committed is whole anyway.
    public func cancel() { worker?.cancel() }

    private func work() async {
        while let job = jobs.first, !Task.isCancelled {
            let change = await job.scan.run()
            if let change { await onLibraryChange(change) }
            jobs.removeFirst()
            onChange(change == nil ? .update : [.update, .database])
        }
    }
}
