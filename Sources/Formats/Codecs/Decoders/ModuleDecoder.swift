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
    private var framesToSkip = 0
    private var isPastEnd = false

    init(_ input: InputFile) throws {
        library = try Self.library.get()
        let score = try input.wholeScore()
        let module = library.openmpt_module_create_from_memory2(
            score, score.count, { _, _ in }, nil, nil, nil, nil, nil, nil)
        guard let module else { throw AudioError("Not a known tracker module") }
        self.module = module
        // Notes that began before a seek's target are to be heard after it.
        _ = library.openmpt_module_ctl_set_boolean(module, "seek.sync_samples", 1)
    }

    deinit { library.openmpt_module_destroy(module) }

    var length: Duration? { Duration(songSeconds: library.openmpt_module_get_duration_seconds(module)) }

    var metadata: [(name: Text, value: Text)] {
        (["title", "artist", "date"] as [Text]).compactMap { name in
            guard let value = library.openmpt_module_get_metadata(module, name.string) else { return nil }
            defer { library.openmpt_free_string(value) }
            return value.pointee == 0 ? nil : (name, Text(String(cString: value)))
        }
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
        let landing = library.openmpt_module_set_position_seconds(module, max(0, time.seconds - 1))
        framesToSkip = Duration(songSeconds: time.seconds - landing).map(format.frames) ?? 0
    }
}
