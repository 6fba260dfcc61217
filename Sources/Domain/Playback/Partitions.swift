import Audio
import Model
import Platform
import Store

/// Why a partition could not be made or deleted, or an output moved.
public enum PartitionError: Error {
    case badName, nameIsTaken, tooMany, unknown, isDefault, hasClients, hasOutputs, unknownOutput
}

/// The server's partitions. Each output is in one of them at a time.
@EventLoop
public final class Partitions {
    private static let maximumCount = 16
    public nonisolated static let defaultName: Text = "default"

    public let environment: PlaybackEnvironment
    /// The default partition comes first.
    public private(set) var all: [Partition] = []
    public let events = Broadcaster<PartitionEvent>()
    /// Held while the list changes, or an output moves.
    private let lock = AsyncSemaphore()

    /// Brings back the stored partitions, and adds those that the configuration names.
    public init(configured: [Text], environment: PlaybackEnvironment) async throws {
        self.environment = environment
        let stored = try await environment.queues.partitions()
        let storedOutputs = try await environment.queues.outputs()
        var names: [Text] = []
        for name in [Self.defaultName] + configured + stored.map(\.name) where !names.contains(name) {
            names.append(name)
        }

        let homes = environment.outputs.map { output, startsEnabled in
            let saved = storedOutputs.first { $0.slot.name == Text(output.name) }
            let isWanted = saved?.slot.isEnabled ?? startsEnabled
            var slot = OutputSlot(
                name: Text(output.name), isEnabled: output.isSupported && isWanted,
                volume: output.volume.map { min(max(saved?.slot.volume ?? $0, 0), 100) })
            for (name, configured) in output.configuredAttributes {
                guard let stored = saved?.slot.attributes[name], stored.configured == configured else { continue }
                slot.attributes[name] = stored
            }
            return (partition: names.first { $0 == saved?.partition } ?? Self.defaultName, slot: slot)
        }
        for name in names {
            let slots = homes.filter { $0.partition == name || name == Self.defaultName }.map { home in
                var slot = home.slot
                slot.isPresent = home.partition == name
                return slot
            }
            try await restore(name, record: stored.first { $0.name == name }?.record, outputs: slots)
        }
    }

    public func named(_ name: Text) -> Partition? { all.first { $0.name == name } }

    public func create(_ name: Text) async throws {
        try await lock.withPermit {
            try Self.check(name)
            guard all.count < Self.maximumCount else { throw PartitionError.tooMany }
            guard named(name) == nil else { throw PartitionError.nameIsTaken }
            var change = PartitionChange()
            change.record = PartitionRecord()
            change.isSnapshot = true
            try await environment.queues.save(change, to: name)
            try await restore(name, record: change.record, outputs: [])
        }
    }

    public func delete(_ name: Text, hasClients: (Partition) -> Bool) async throws {
        try await lock.withPermit {
            try Self.check(name)
            guard let index = all.firstIndex(where: { $0.name == name }) else { throw PartitionError.unknown }
            guard index > 0 else { throw PartitionError.isDefault }
            guard !hasClients(all[index]) else { throw PartitionError.hasClients }
            guard !all[index].state.outputs.contains(where: \.isPresent) else { throw PartitionError.hasOutputs }
            // It leaves the list first, so that no client can enter it while the store works.
            let partition = all.remove(at: index)
            let draft = await partition.begin()
            do {
                try await environment.queues.remove(name)
            } catch {
                all.insert(partition, at: index)
                // This only ends the unchanged transaction, and the first error is the one to report.
                try? await partition.commit(draft)
                throw error
            }
            await partition.abandon()
        }
    }

    /// The caller must not hold a partition's turn.
    public func moveOutput(named name: Text, to target: Partition) async throws {
        try await lock.withPermit {
            func isWanted(_ slot: OutputSlot) -> Bool { slot.isPresent && slot.name == name }
            guard let source = all.first(where: { $0.state.outputs.contains(where: isWanted) }) else {
                throw PartitionError.unknownOutput
            }
            if source === target { return }
            var leaving = await source.begin()
            var arriving = await target.begin()
            for slot in leaving.outputs where isWanted(slot) { arriving.receive(slot) }
            do {
                // The store keeps one row per output, so this one commit decides where it is.
                try await target.commit(arriving)
            } catch {
                // This only ends the unchanged transaction, and the first error is the one to report.
                try? await source.commit(leaving)
                throw error
            }
            leaving.release(outputNamed: name)
            try await source.commit(leaving)
        }
    }

    /// Updates queued songs from the library, and drops those that are gone.
    public func follow(_ update: LibraryChange) async throws {
        for partition in all { try await partition.follow(update) }
    }

    public func close() async {
        for partition in all { await partition.close() }
    }

    private static func check(_ name: Text) throws(PartitionError) {
        guard !name.isEmpty, name.bytes.allSatisfy({ $0.isLetter || $0.isDigit || $0 == "-" || $0 == "_" }) else {
            throw .badName
        }
    }

    private func restore(_ name: Text, record: PartitionRecord?, outputs: [OutputSlot]) async throws {
        let log = try await environment.queues.edits(of: name)
        let entries = await environment.songs.refreshed(try PlayQueue.replay(log))
        var state = PartitionState(maximumLength: environment.maximumQueueLength, seed: .random(in: 0...(.max)))
        state.outputs = outputs
        state.perform { state in
            if !entries.isEmpty { state.queue.insert(entries, at: 0) }
            guard let record else { return }
            state.options = record.options
            state.lastPlaylist = record.lastPlaylist
            let transport = environment.restoresPaused && record.transport == .play ? .pause : record.transport
            state.resume(at: record.current, elapsed: record.elapsed, as: transport)
        }
        let journal = Journal(record: record, outputs: outputs, log: log)
        let partition = await Partition(
            name: name, state: state, journal: journal, environment: environment, events: events)
        all.append(partition)
    }
}
