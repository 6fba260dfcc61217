import Model
import Platform
import Tags

/// Analyses songs in helper processes that run only while nothing else wants the processor or the disk.
public final class SoundAnalyst: Sendable {
    /// How many songs can be at work at once.
    public let parallelism = min(Processors.count, 8)

    private let jobs: JobQueue
    /// On a busy machine such a helper may not get a turn for minutes.
    private let patience = HelperJob.Patience(work: .seconds(600), input: .seconds(600))

    /// `helper` is a program that calls `Helper.runIfAsked`.
    public init(helper: FilePath) {
        jobs = JobQueue(pool: HelperPool(program: helper, purpose: .analysis), limit: parallelism)
    }

    public func analysis(of file: InputOpener, range: TimeRange) async throws(TagError) -> SoundAnalysis {
        try await jobs.ask(about: file, range: range, patience: patience)
    }
}
