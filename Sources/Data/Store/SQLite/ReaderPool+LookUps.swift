import Model

extension ReaderPool {
    /// After so many keys a reader is free for others.
    private static let batchSize = 2048
    /// For fewer, sorting and a second reader would cost more than they save.
    static let fewKeys = 256

    /// One answer for each key. Many keys are taken in order, since neighbours lie on the same pages, and on two readers.
    ///
    /// `answer` gets them in batches, each of which sees one state of the database.
    func lookUp<Key: Comparable & Sendable, Answer: Sendable>(
        _ keys: [Key], answer: @escaping @Sendable ([Key], Connection) throws -> [Answer]
    ) async throws -> [Answer] {
        if keys.isEmpty { return [] }
        if keys.count <= Self.fewKeys { return try await read { try answer(keys, $0) } }
        return try await lookUp(many: keys, answer: answer)
    }

    @concurrent
    private func lookUp<Key: Comparable & Sendable, Answer: Sendable>(
        many keys: [Key], answer: @escaping @Sendable ([Key], Connection) throws -> [Answer]
    ) async throws -> [Answer] {
        let order = keys.indices.sorted { keys[$0] < keys[$1] }
        @Sendable func answers(at indices: ArraySlice<Int>) async throws -> [Answer] {
            var answers: [Answer] = []
            for batch in indices.map({ keys[$0] }).batches(of: Self.batchSize) {
                answers += try await read { try answer(batch, $0) }
            }
            return answers
        }
        async let later = answers(at: order[(order.count / 2)...])
        let sorted = try await answers(at: order[..<(order.count / 2)]) + later
        var placed = sorted
        for (index, answer) in zip(order, sorted) { placed[index] = answer }
        return placed
    }
}
