import COpenMPT
import Model
import Platform

/// Tracker modules, with libopenmpt.
final class ModuleDecoder: Synthesizer {
    static let entry = DecoderRegistry.Entry(
        name: "openmpt",
        suffixes: [
            "669", "amf", "ams", "dbm", "digi", "dmf", "dsm", "far", "gdm", "imf", "it", "j2b", "mdl", "med", "mo3",
            "mod", "mptm", "mt2", "mtm", "okt", "psm", "ptm", "s3m", "stm", "ult", "umx", "xm",
        ],
        mimeTypes: ["audio/x-it", "audio/x-mod", "audio/x-s3m", "audio/x-xm"], containers: [],
        open: { try ModuleDecoder($0) }, goesBySuffix: true)

    private static let blockFrames = 4096

    private static let library: Result<OpenMPTFunctions, AudioError> = {
        var functions = OpenMPTFunctions()
        guard let reason = InputActivity.waiting({ rondo_load_openmpt(&functions) }) else { return .success(functions) }
        return .failure(AudioError("Failed to load libopenmpt (install libopenmpt0): \(String(cString: reason))"))
    }()

    let format = AudioFormat(rate: 48000, sample: .float, channels: 2)
    let chapters: [Chapter] = []

    private let library: OpenMPTFunctions
    private let module: OpaquePointer
    private let repeats: Int
    private var framesToSkip = 0
    private var isPastEnd = false

    init(_ input: InputFile) throws {
        library = try Self.library.get()
        let score = try input.wholeScore()
        let module = library.openmpt_module_create_from_memory2(
            score, score.count, { _, _ in }, nil, nil, nil, nil, nil, nil)
        guard let module else { throw AudioError("Not a known tracker module") }
        self.module = module
        repeats = input.synthesis[.repeatCount] ?? 0
        apply(input.synthesis)
    }

    deinit { library.openmpt_module_destroy(module) }

    private var roundSeconds: Double { library.openmpt_module_get_duration_seconds(module) }
    var length: Duration? { Duration(songSeconds: roundSeconds * Double(repeats + 1)) }

    var metadata: [(name: Text, value: Text)] {
        (["title", "artist", "date"] as [Text]).compactMap { name in field(name).map { (name, $0) } }
    }

    func read(into block: inout PCMBuffer) throws {
        block.removeAll()
        while block.isEmpty, !isPastEnd {
            block.fill(format, capacity: Self.blockFrames, as: Float.self) {
                library.openmpt_module_read_interleaved_float_stereo(module, Int32(format.rate), Self.blockFrames, $0)
            }
            isPastEnd = block.isEmpty
            let skipped = min(framesToSkip, block.frames)
            framesToSkip -= skipped
            block.trim(to: skipped..<block.frames)
        }
    }

    /// libopenmpt lands on a row, which may lie after the time that it is asked for.
    func seek(to time: Duration) throws {
        isPastEnd = time >= length ?? .longestSong
        guard !isPastEnd else { return }
        let rounds = (time.seconds / roundSeconds).rounded(.down)
        let rest = time.seconds - rounds * roundSeconds
        let landing = library.openmpt_module_set_position_seconds(module, max(0, rest - 1))
        _ = library.openmpt_module_set_repeat_count(module, Int32(repeats) - (Int32(exactly: rounds) ?? 0))
        framesToSkip = Duration(songSeconds: rest - landing).map(format.frames) ?? 0
    }

    private func apply(_ settings: SynthesizerSettings) {
        _ = library.openmpt_module_set_repeat_count(module, Int32(repeats))
        // Unless this is off, notes that began before a seek's target are heard after it.
        _ = library.openmpt_module_ctl_set_boolean(module, "seek.sync_samples", Int32(settings[.syncsSamples] ?? 1))
        let emulatesAmiga = Int32(settings[.emulatesAmiga] ?? 1)
        _ = library.openmpt_module_ctl_set_boolean(module, "render.resampler.emulate_amiga", emulatesAmiga)
        let amiga = SynthesizerSettings.amigaTypes[settings[.amigaType] ?? 0]
        _ = library.openmpt_module_ctl_set_text(module, "render.resampler.emulate_amiga_type", amiga)

        // Such a module names an interpolation of its own.
        let keepsInterpolation = field("type") == "mptm" && settings[.overridesInterpolation] != 1
        let parameters = [
            OPENMPT_MODULE_RENDER_STEREOSEPARATION_PERCENT: settings[.stereoSeparation],
            OPENMPT_MODULE_RENDER_INTERPOLATIONFILTER_LENGTH: keepsInterpolation ? nil : settings[.interpolation],
            OPENMPT_MODULE_RENDER_VOLUMERAMPING_STRENGTH: settings[.volumeRamping],
        ]
        for case (let parameter, let value?) in parameters {
            _ = library.openmpt_module_set_render_param(module, parameter, Int32(value))
        }
    }

    private func field(_ name: Text) -> Text? {
        guard let value = library.openmpt_module_get_metadata(module, name.string) else { return nil }
        defer { library.openmpt_free_string(value) }
        return value.pointee == 0 ? nil : Text(String(cString: value))
    }
}
