import MPDProtocol
import Playback

// A command edits a draft of its partition. A command list keeps one draft throughout, so it commits once, and no
// other client's change can land inside it.
extension Client {
    struct Draft {
        var state: PartitionState
        /// The command that first changed it, and the size of the reply before that.
        var firstEdit: (step: Step, replySize: Int)?
    }

    /// The partition as this client sees it.
    var state: PartitionState { draft?.state ?? listResult ?? partition.state }

    @discardableResult
    func edit<Value>(_ change: (inout PartitionState) throws -> Value) async throws -> Value {
        if draft == nil { await takeTurn() }
        // With no second reference to it, the draft changes in place.
        guard var edited = draft.take() else { throw CancellationError() }
        edited.firstEdit = edited.firstEdit ?? (step, reply.count)
        let result = Result { try edited.state.perform(change) }
        draft = edited
        if !step.isInList { try await commit() }
        return try result.get()
    }

    func takeTurn() async { draft = Draft(state: await partition.begin()) }

    /// If the draft cannot be stored, the reply goes back to its first edit, which is then the command that failed.
    func commit() async throws {
        guard let finished = draft.take() else { return }
        let startsSong = finished.state.start != partition.state.start
        do {
            try await partition.commit(finished.state)
            if startsSong { await partition.waitUntilSongIsOpen() }
        } catch {
            if let first = finished.firstEdit {
                reply.truncate(to: first.replySize)
                step = first.step
            }
            throw error
        }
    }
}
