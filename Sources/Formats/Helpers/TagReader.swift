import Codecs
import Model
import Platform
import Tags

/// Reads songs' tags and pictures in helper processes, so that a file that crashes or hangs a parser fails alone, and the
/// parsers' memory goes back to the system.
public final class TagReader: Sendable {
    /// How many concurrent calls of `metadata` keep the processors busy. One more than those fills the gaps in which
    /// a helper waits for the server.
    public let parallelism = min(Processors.count + 1, 8)
    /// How many keep a network share busy.
    public static let parallelismOnShares = 16
    /// The program that runs as a helper.
    public let program: FilePath

    private let pool: HelperPool
    private let scanning: JobQueue
    /// Serves clients, who must not wait behind a scan.
    private let interactive: JobQueue
    private let patience: HelperJob.Patience

    /// `helper` is a program that calls `Helper.runIfAsked`. It gets `deadline` for each file, and as long again for
    /// each read that stalls.
    public init(helper: FilePath = "/proc/self/exe", deadline: Duration = .seconds(30)) {
        program = helper
        pool = HelperPool(program: helper, purpose: .tags)
        // The spare helpers keep one source's scan going while another's hangs.
        scanning = JobQueue(pool: pool, limit: Self.parallelismOnShares + parallelism)
        interactive = JobQueue(pool: pool, limit: 4)
        patience = HelperJob.Patience(work: deadline, input: deadline)
    }

    /// One result for each file, in order. After cancellation the files that are left get a transient error.
    public func metadata(of files: [InputOpener]) async -> [Result<Metadata, TagError>] {
        // A helper holds back replies for a moment, so the first missing one need not be the culprit's. When a batch
        // breaks off, the rest is asked for file by file; that also makes it safe to give up on a batch early.
        var results = files.count > 1 ? await leadingMetadata(of: files) : []
        for file in files[results.count...] {
            do {
                results.append(.success(try await scanning.ask(about: file, patience: patience)))
            } catch {
                results.append(.failure(error))
            }
        }
        return results
    }

    /// The file's fields under their own names, in the file's order. Values may hold line breaks.
    public func comments(of file: InputOpener) async throws(TagError) -> [(name: Text, value: Text)] {
        let comments: Comments = try await interactive.ask(about: file, patience: patience)
        return comments.fields.map { ($0.name, $0.value) }
    }

    /// The first picture that is embedded in the file.
    public func picture(of file: InputOpener) async throws(TagError) -> Picture? {
        try await interactive.ask(about: file, patience: patience)
    }

    /// Those with times come first.
    public func lyrics(of file: InputOpener) async throws(TagError) -> [Lyrics] {
        let list: LyricsList = try await interactive.ask(about: file, patience: patience)
        return list.all
    }

    public func chapters(of file: InputOpener) async throws(TagError) -> [Chapter] {
        let list: ChapterList = try await interactive.ask(about: file, patience: patience)
        return list.all
    }

    /// `file` is a song or an image file.
    public func thumbnail(of file: InputOpener, edge: Thumbnail.Edge) async throws(TagError) -> Thumbnail {
        try await interactive.ask(about: file, edge: edge.rawValue, patience: patience)
    }

    /// Decodes all of a song, for which the helper gets a second more for each 100 kB of its `size`.
    public func survey(of file: InputOpener, size: Int) async throws(TagError) -> SoundSurvey {
        var patience = patience
        patience.work += .seconds(size / 100_000)
        return try await scanning.ask(about: file, patience: patience)
    }

    /// Decodes `range` up to its first sound.
    public func silence(of file: InputOpener, range: TimeRange) async throws(TagError) -> Silence {
        try await scanning.ask(about: file, range: range, patience: patience)
    }

    /// Ends idle helpers now instead of in a few seconds.
    public func releaseHelpers() async {
        // The work throws nothing.
        try? await runBlocking { [pool] in pool.endIdleHelpers() }
    }

    /// The results up to where the helper failed, if it did.
    private func leadingMetadata(of files: [InputOpener]) async -> [Result<Metadata, TagError>] {
        let short = HelperJob.Patience(work: patience.work / 6, input: patience.work / 6)
        // The caller meets any error again when it asks for the next file alone.
        let results = try? await scanning.withJob(patience: short) { job in
            try await job.run { try Self.readBatch(files, in: job) }
        }
        return results ?? []
    }

    private static func readBatch(_ files: [InputOpener], in job: HelperJob) throws -> [Result<Metadata, TagError>] {
        var openingErrors: [TagError?] = []
        // The helper works on one group while the next is opened.
        for start in stride(from: 0, to: files.count, by: Request.mostInputs) {
            var request = Request(command: .ask(.metadata))
            for file in files[start...].prefix(Request.mostInputs) {
                do {
                    request.inputs.append(try file.open())
                    openingErrors.append(nil)
                } catch {
                    openingErrors.append(TagError(wrapping: error))
                }
            }
            try job.send(request)
        }
        var results: [Result<Metadata, TagError>] = []
        for error in openingErrors {
            guard let result = error.map(Result<Metadata, TagError>.failure) ?? (try? job.receive()) else { break }
            results.append(result)
        }
        return results
    }
}
