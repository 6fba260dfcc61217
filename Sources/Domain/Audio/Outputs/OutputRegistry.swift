enum OutputRegistry {
    struct Entry: Sendable {
        let type: String
        /// Takes the parameters that it knows. It opens nothing.
        let configure: @Sendable (inout OutputParameters) throws -> any OutputDriver
    }

    static let entries = [
        ALSADriver.entry, ALSADriver.pulseEntry, ALSADriver.pipeWireEntry, FIFODriver.entry, HTTPDriver.entry,
        JackDriver.entry, PipeDriver.entry, RecorderDriver.entry, ShoutDriver.entry, SnapcastDriver.entry,
        NullDriver.entry,
    ]
}
