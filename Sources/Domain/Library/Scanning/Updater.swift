import CLinux
import Model
import Platform
import Store

/// Something that depends on the library's songs, and that an `Updater` keeps in step with them.
public protocol LibraryFollower: Sendable {
    /// Called before the job counts as finished, so that a client which waits for that sees all of its effects.
    /// If it throws, a later update gives all followers the same songs again.
    @EventLoop func follow(_ change: LibraryChange) async throws

    /// Called at the start and at the end of a job, if the index then lacks nothing.
    @EventLoop func libraryIsComplete() async
}

extension LibraryFollower {
    @EventLoop public func follow(_ change: LibraryChange) async throws {}
    @EventLoop public func libraryIsComplete() async {}
}

/// Runs update jobs one after another, in the background.
@EventLoop
public final class Updater {
    private enum State {
        /// Jobs are only collected.
        case notStarted
        case idle
        case working(Task<Void, Never>)
        case stopped
    }

    /// What the index holds, apart from the work of the jobs in the queue.
    private enum Coverage {
        case complete
        /// It lacks something that only a scan of everything would bring.
        case behind
    }

    /// How long a job that copies runs before it lets the others have their turn.
    private nonisolated static let copyingTurn = Duration.seconds(1)
    private static let retryDelays = Duration.seconds(2)...Duration.seconds(300)

    /// `.update` when a job begins or ends, with `.database` if it has changed the library.
    public let events = Broadcaster<Changes>()

    private let library: Library
    private var state = State.notStarted
    private var coverage = Coverage.complete
    private var queue = UpdateQueue()
    private var followers: [any LibraryFollower] = []
    private var watcher: Watcher?
    /// Why copying last failed, by source.
    private var failures: [CopyFailure] = []
    /// Counts the calls of `noteWorkAhead`, so that a job which began before one does not declare that work done.
    private var workNotices = 0
    /// The update that will repeat the failed ones, after `retryDelay`.
    private var plannedRetry: UpdateRequest?
    private var retryDelay = Updater.retryDelays.lowerBound

    public init(library: Library) { self.library = library }

    public var runningJob: Int? { queue.visibleJob?.id }

    /// No job runs before this. It catches up if need be. With `watches`, it always does, and then follows the folders.
    public func start(watches: Bool, followers: [any LibraryFollower]) async {
        self.followers = followers
        coverage = await storedCoverage()
        if !watches { await reportIfComplete() }
        if watches {
            watcher = Watcher(library: library) { [weak self] paths, isSilent in
                Task { @EventLoop in self?.enqueue(UpdateRequest(scope: paths, isSilent: isSilent)) }
            }
        }
        Task { [weak self, reports = library.songs.damageReports] in
            for await _ in reports { self?.rebuildIndex() }
        }
        let copied = PathSet(library.music.rules.modes.filter { $0.value == .copied }.keys)
        if watches || coverage == .behind {
            enqueue(UpdateRequest(scope: .everything))
        } else if !copied.isEmpty {
            enqueue(UpdateRequest(scope: copied, indexesPaths: false))
        }
        state = .idle
        workIfIdle()
    }

    /// Returns the job's id, which is never zero.
    public func update(_ scope: SongURI, rereadsEverything: Bool) throws(UpdateQueueIsFull) -> Int {
        if queue.isFull { throw UpdateQueueIsFull() }
        return append(UpdateRequest(scope: PathSet([scope]), rereadsEverything: rereadsEverything))
    }

    /// Runs `change`, which gives songs other dates in the register, and then starts a job that brings those into the
    /// index and the queues.
    public func redateSongs(by change: () async throws -> Void) async throws {
        try await noteWorkAhead()
        defer { enqueue(UpdateRequest(scope: PathSet([]))) }
        try await change()
    }

    /// Nil unless a job for this source is running or waiting.
    public func activity(of source: Source) -> SourceActivity? {
        let top = SongURI(source.name)
        let job = queue.jobs.first {
            !$0.request.isSilent && ($0.request.scope.overlaps(top) || $0.request.dropped.contains(where: top.covers))
        }
        return job?.progress.activity(in: top)
    }

    /// The latest that still stands.
    public func failure(of source: Source) -> CopyFailure? { failures.last { SongURI(source.name).covers($0.path) } }

    /// Stops for good. It does not wait: a scan may be stuck on a share, and what it has committed is whole anyway.
    public func cancel() {
        if case .working(let worker) = state { worker.cancel() }
        state = .stopped
    }

    /// Joins a waiting job of the same kind if there is one, so that these never fill the queue.
    func enqueue(_ request: UpdateRequest) {
        if !queue.join(request) { append(request) }
    }

    func isDropping(_ path: SongURI) -> Bool { queue.jobs.contains { $0.request.dropped.contains(path) } }

    /// Makes the next start catch up, should the server die before its jobs are done.
    func noteWorkAhead() async throws {
        workNotices += 1
        try await library.songs.setSettled(false)
    }

    private func storedCoverage() async -> Coverage {
        do {
            guard try await library.songs.isSettled() else { return .behind }
            return try await library.songs.indexedRoot() == library.music.root ? .complete : .behind
        } catch {
            return .behind
        }
    }

    private func rebuildIndex() {
        if queue.jobs.contains(where: \.request.startsAfresh) { return }
        Log.warning("The index is damaged and will be rebuilt")
        append(UpdateRequest(scope: .everything, startsAfresh: true))
    }

    @discardableResult
    private func append(_ request: UpdateRequest, copier: Copier? = nil) -> Int {
        // A failure stands until the work that it belongs to is over, and its file is asked for again or given up.
        failures.removeAll { failure in
            let isAskedFor =
                request.scope.overlaps(failure.path) || request.dropped.contains { $0.covers(failure.path) }
            return isAskedFor && !queue.jobs.contains { $0.request.scope.overlaps(failure.path) }
        }
        if runningJob == nil, !request.isSilent { events.send(.update) }
        defer { workIfIdle() }
        return queue.append(request, copier: copier)
    }

    private func workIfIdle() {
        guard case .idle = state, !queue.jobs.isEmpty else { return }
        state = .working(Task { await work() })
    }

    private func work() async {
        while let job = queue.jobs.first, !Task.isCancelled {
            if let copier = job.copier, await !copy(with: copier, for: job) { continue }
            let isVisible = await scan(job)
            queue.removeFirst()
            if isVisible || !job.request.isSilent { events.send(isVisible ? [.update, .database] : .update) }
        }
        if case .working = state { state = .idle }
    }

    /// One turn of a job that copies. Returns whether the copying is over.
    private func copy(with copier: Copier, for job: UpdateQueue.Job) async -> Bool {
        let progress = job.progress
        let isDone = await watched { await copier.work(for: Self.copyingTurn, progress: progress) }
        if isDone == false {
            // Clients take a higher id to mean that their own job is done, so the ids keep rising.
            if queue.jobs.count > 1 {
                append(job.request, copier: copier)
                queue.removeFirst()
            }
            return false
        }
        let hang = job.request.scope.members.first.map {
            CopyFailure(path: $0, message: "The source has stopped answering")
        }
        if let failure = isDone == nil ? hang : await copier.failure {
            failures.removeAll { $0.path == failure.path }
            failures.append(failure)
        }
        return true
    }

    /// Nil if the work has hung, so that the other sources' jobs can run.
    private func watched<Value: Sendable>(_ work: @escaping @Sendable () async -> Value) async -> Value? {
        let value = await library.music.watchdog.watch(patience: .seconds(120), work)
        if value == nil {
            Log.warning("A folder has stopped answering; the update ends here, and its songs stay as they are")
        }
        return value
    }

    /// Returns whether clients can see a difference.
    private func scan(_ job: UpdateQueue.Job) async -> Bool {
        let request = job.request
        let earlierNotices = workNotices
        // The register hears of new songs before the index does, and a crash in between must not go unnoticed.
        // If even this cannot be stored, the scan will fail and say why.
        if !request.isSilent { try? await library.songs.setSettled(false) }
        let scanned = await watched { [library, watcher, progress = job.progress] in
            await Scan.run(request, in: library, progress: progress, watcher: watcher)
        }
        guard let outcome = scanned else {
            coverage = .behind
            return true
        }
        for (top, items) in Dictionary(grouping: outcome.copies, by: { library.music.top(of: $0.uri) }) {
            let scope = PathSet(request.scope.outermost(under: top))
            append(
                UpdateRequest(scope: scope, indexesPaths: false, makesCopies: false),
                copier: Copier(items, of: top, library: library))
        }
        do {
            try await finish(request, with: outcome)
            if coverage == .complete, queue.jobs.count == 1, workNotices == earlierNotices {
                try await library.songs.setSettled(true)
            }
            if outcome.isComplete { retryDelay = Self.retryDelays.lowerBound } else { retryLater(request) }
        } catch {
            coverage = .behind
            if !request.isSilent, !Task.isCancelled { Log.warning("Failed to finish the update: \(error)") }
            retryLater(request)
        }
        // The allocator would keep the pages. The work throws nothing.
        try? await runBlocking { rondo_trim_heap() }
        await reportIfComplete()
        return outcome.isVisible
    }

    private func finish(_ request: UpdateRequest, with outcome: Scan.Outcome) async throws {
        let isWhole = outcome.isComplete && request.scope.covers(.root)
        var change = outcome.change
        // A song that seems gone may turn up in what an interrupted update has yet to see.
        if coverage == .behind, !isWhole { change.removed = [] }
        if outcome.isVisible || !change.moved.isEmpty || !change.removed.isEmpty {
            for follower in followers { try await follower.follow(change) }
        }
        // This syncs the index. A power cut must not undo its part of the moves once the register has forgotten them.
        if !change.moved.isEmpty { try await library.songs.setSettled(false) }
        try await library.register.finish(change)
        if isWhole { coverage = .complete }
        if !outcome.isComplete { coverage = .behind }
        try await library.songs.finishScan(of: isWhole ? library.music.root : nil, hasChanged: outcome.isVisible)
    }

    private func reportIfComplete() async {
        guard coverage == .complete else { return }
        for follower in followers { await follower.libraryIsComplete() }
    }

    /// The disk may be full for now.
    private func retryLater(_ request: UpdateRequest) {
        if plannedRetry != nil {
            plannedRetry?.dropped += request.dropped
            return
        }
        plannedRetry = UpdateRequest(scope: .everything, dropped: request.dropped, isSilent: true)
        Task { [weak self, retryDelay] in
            try await Task.sleep(for: retryDelay)
            guard let self, let retry = plannedRetry.take() else { return }
            enqueue(retry)
            self.retryDelay = min(retryDelay * 2, Self.retryDelays.upperBound)
        }
    }
}
