import Model

extension QueueEntries {
    /// So many are worth unpacking at a time.
    public static let batchSize = 4096

    /// The entries as `renew` returns them, batch by batch, without those for which it gives nil.
    ///
    /// They come in the order of their songs' ids, in which neighbours are mostly stored together and pack well.
    @concurrent
    public func renewed(by renew: @Sendable ([QueueEntry]) async throws -> [QueueEntry?]) async rethrows -> QueueEntries
    {
        let ids = labels(in: indices).map { $0.plainSong?.rawValue ?? 0 }
        var reader = Reader(self)
        var builder = Builder()
        var kept: [Int] = []
        for batch in indices.sorted(by: { ids[$0] < ids[$1] }).batches(of: Self.batchSize) {
            for case (let position, let entry?) in zip(batch, try await renew(batch.map { reader.entry(at: $0) })) {
                builder.append(entry)
                kept.append(position)
            }
        }
        return builder.finish(placingAt: kept)
    }
}
