/// What the `decoder` blocks of tracker modules and game music ask for. What is not named keeps its library's default.
public struct SynthesizerSettings: Equatable, Sendable {
    /// The raw values are MPD's names. A switch is 0 or 1.
    public enum Name: String, CaseIterable, Sendable {
        case accuracy
        case fadeSeconds = "default_fade"
        case repeatCount = "repeat_count"
        case stereoSeparation = "stereo_separation"
        case interpolation = "interpolation_filter"
        case overridesInterpolation = "override_mptm_interp_filter"
        case volumeRamping = "volume_ramping"
        case syncsSamples = "sync_samples"
        case emulatesAmiga = "emulate_amiga"
        /// A place in `amigaTypes`.
        case amigaType = "emulate_amiga_type"
    }

    public static let amigaTypes = ["auto", "a500", "a1200", "unfiltered"]

    private var values: [Name: Int] = [:]

    public init() {}

    public subscript(name: Name) -> Int? {
        get { values[name] }
        set { values[name] = newValue }
    }

    public init(from reader: inout ByteReader) throws(MalformedRecord) {
        for _ in 0..<max(0, try reader.integer()) {
            guard let name = Name(rawValue: try reader.text().string) else { throw MalformedRecord() }
            values[name] = try reader.integer()
        }
    }

    public func write(to writer: inout ByteWriter) {
        writer.write(values.count)
        for (name, value) in values {
            writer.write(Text(name.rawValue))
            writer.write(value)
        }
    }
}
