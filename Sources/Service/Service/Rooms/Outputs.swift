import Audio
import Model
import Platform
import Playback

/// A room's outputs, by their places in its list.
@EventLoop
public struct Outputs {
    public struct Status: Sendable {
        public let name: Text
        /// Nil for an output that has moved to another room. It keeps its place, so that the others keep theirs.
        public let type: String?
        public let isEnabled: Bool
        public let attributes: [(name: String, value: String)]
    }

    let room: Room

    public func statuses() throws -> [Status] {
        try room.state.outputs.map { slot in
            let output = slot.isPresent ? output(in: slot) : nil
            let attributes = output?.configuredAttributes.map { ($0.name, slot.attributes[$0.name]?.value ?? $0.value) }
            return Status(
                name: slot.name, type: output?.type, isEnabled: slot.isPresent && slot.isEnabled,
                attributes: attributes ?? [])
        }
    }

    /// `wanted` is given whether the output is enabled now.
    public func setEnabled(_ id: Int, to wanted: (Bool) -> Bool) async throws {
        try await room.edit(needing: .admin) { state in
            let slot = try state.output(id)
            let isEnabled = wanted(slot.isEnabled)
            if isEnabled, let output = output(in: slot), !output.isSupported {
                throw ServiceError(.system, "rondo has no output of type \"\(output.type)\"")
            }
            try state.setOutput(id, isEnabled: isEnabled)
        }
    }

    public func setAttribute(_ name: Text, to value: Text, of id: Int) async throws {
        try await room.edit(needing: .admin) { state in
            guard let output = output(in: try state.output(id)) else { throw PlaybackError.unknownOutput }
            guard !name.isEmpty, name.bytes.allSatisfy({ $0.isLetter || $0.isDigit || $0 == "_" }) else {
                throw ServiceError(.invalid, "Illegal attribute name")
            }
            let checked: String
            do { checked = try output.checkedValue(value.string, ofAttribute: name.string) } catch {
                throw ServiceError(.invalid, "\(error)")
            }
            let configured = output.configuredAttributes.first { $0.name == name.string }?.value ?? ""
            try state.setOutput(id, attribute: name.string, to: .init(value: checked, configured: configured))
        }
    }

    private func output(in slot: OutputSlot) -> Output? { room.session.service.partitions.environment.output(slot) }
}

extension Room {
    public var outputs: Outputs { Outputs(room: self) }
}
