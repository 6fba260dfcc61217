import CWavPack
import Glibc
import Model

/// WavPack. A hybrid file is lossless with the corrections in its companion, and lossy without them.
final class WavPackDecoder: AudioDecoder {
    static let entry = DecoderRegistry.Entry(
        name: "wavpack", suffixes: ["wv"], mimeTypes: ["audio/x-wavpack"], containers: [.wavPack],
        open: { try WavPackDecoder($0, keepsDSD: false) }, openKeepingDSD: { try WavPackDecoder($0, keepsDSD: true) })

    private static let blockFrames = 4096

    let format: AudioFormat
    let speakers: [Speaker]?
    private(set) lazy var replayGain = ReplayGain(apeTagOf: input)

    private let input: InputFile
    private let library: WavPackFunctions
    private var stream: Stream
    private let totalFrames: Int?
    private var position = 0
    /// libwavpack gives every sample 32 bits.
    private var unpacked: [Int32]

    init(_ input: InputFile, keepsDSD: Bool) throws {
        self.input = input
        library = try Stream.library.get()
        stream = try Stream(input, library: library, keepsDSD: keepsDSD)
        let context = stream.context
        let isFloat = library.WavpackGetMode(context) & MODE_FLOAT != 0
        let isDSD =
            keepsDSD && library.WavpackGetQualifyMode(context) & (QMODE_DSD_LSB_FIRST | QMODE_DSD_MSB_FIRST) != 0
        let integers = SampleFormat(holding: 8 * Int(library.WavpackGetBytesPerSample(context)))
        format = try AudioFormat(
            checkingRate: Int(library.WavpackGetSampleRate(context)),
            sample: isDSD ? .dsd : isFloat ? .float : integers,
            channels: Int(library.WavpackGetNumChannels(context)))
        // A mask may leave channels unassigned, and then says too little to be followed.
        let mask = UInt64(UInt32(bitPattern: library.WavpackGetChannelMask(context)))
        speakers = mask.nonzeroBitCount == format.channels ? Speaker.layout(mask: mask) : nil
        let declared = Int(library.WavpackGetNumSamples64(context))
        totalFrames = declared < 0 ? nil : declared
        unpacked = [Int32](repeating: 0, count: Self.blockFrames * format.channels)
    }

    var length: Duration? { totalFrames.flatMap(format.duration) }
    var kilobitsPerSecond: Int { Int(kilobitsIn: library.WavpackGetInstantBitrate(stream.context)) }

    func read(into block: inout PCMBuffer) throws {
        let frames = unpack(atMost: Self.blockFrames)
        switch format.sample {
        case .int8, .dsd: copy(frames, as: Int8.self, into: &block)
        case .int16: copy(frames, as: Int16.self, into: &block)
        default: copy(frames, as: Int32.self, into: &block)
        }
        guard frames == 0 else { return }
        try stream.checkReads()
        if let totalFrames, position < totalFrames { throw AudioError.truncated }
        if library.WavpackGetNumErrors(stream.context) > 0 { throw AudioError.damaged }
    }

    func seek(to time: Duration) throws {
        let target = format.frames(in: time)
        position = target
        guard target < totalFrames ?? .max, library.WavpackSeekSample64(stream.context, Int64(target)) == 0 else {
            return
        }
        // A seek fails in a damaged file, and leaves the stream unusable. It can still be read from the start.
        stream = try Stream(input, library: library, keepsDSD: format.sample == .dsd)
        position = 0
        while position < target, unpack(atMost: min(Self.blockFrames, target - position)) > 0 {}
    }

    private func unpack(atMost frames: Int) -> Int {
        guard position < totalFrames ?? .max else { return 0 }
        let count = Int(library.WavpackUnpackSamples(stream.context, &unpacked, UInt32(frames)))
        position += count
        return count
    }

    private func copy<Sample: FixedWidthInteger>(_ frames: Int, as type: Sample.Type, into block: inout PCMBuffer) {
        block.fill(format, capacity: frames, as: type) { samples in
            for index in 0..<frames * format.channels { samples[index] = Sample(truncatingIfNeeded: unpacked[index]) }
            return frames
        }
    }
}

/// Owns libwavpack's context, and what that points to.
private final class Stream {
    static let library: Result<WavPackFunctions, AudioError> = {
        var functions = WavPackFunctions()
        guard let reason = rondo_load_wavpack(&functions) else { return .success(functions) }
        return .failure(AudioError("Failed to load libwavpack (install libwavpack1): \(String(cString: reason))"))
    }()

    let context: OpaquePointer
    private let library: WavPackFunctions
    private let files: [InputFile]
    private let callbacks: UnsafeMutablePointer<WavpackStreamReader64>

    init(_ input: InputFile, library: WavPackFunctions, keepsDSD: Bool) throws {
        let companion = try input.companion.map { try InputFile($0, size: $0.status().size) }
        // An empty or foreign file of that name must not keep the song from playing.
        let corrections = companion?.container == .wavPack ? companion : nil
        let callbacks = UnsafeMutablePointer<WavpackStreamReader64>.allocate(capacity: 1)
        callbacks.initialize(to: Self.makeCallbacks())
        var message = [CChar](repeating: 0, count: 256)
        _ = input.seek(0, whence: SEEK_SET)
        let flags =
            OPEN_NORMALIZE | (keepsDSD ? OPEN_DSD_NATIVE : OPEN_DSD_AS_PCM) | (corrections == nil ? 0 : OPEN_WVC)
        guard
            let context = library.WavpackOpenFileInputEx64(
                callbacks, input.handle, corrections?.handle, &message, flags, 0)
        else {
            callbacks.deallocate()
            try input.checkReads()
            throw AudioError("The WavPack headers are damaged")
        }
        self.context = context
        self.library = library
        self.callbacks = callbacks
        files = [input, corrections].compactMap(\.self)
    }

    deinit {
        _ = library.WavpackCloseFile(context)
        callbacks.deallocate()
    }

    func checkReads() throws { for file in files { try file.checkReads() } }

    private static func makeCallbacks() -> WavpackStreamReader64 {
        var reader = WavpackStreamReader64()
        reader.read_bytes = { Int32(max(0, InputFile.from($0).read(into: $1, count: Int($2)))) }
        reader.get_pos = { Int64(InputFile.from($0).position) }
        reader.set_pos_abs = { InputFile.from($0).seek(Int($1), whence: SEEK_SET) < 0 ? -1 : 0 }
        reader.set_pos_rel = { InputFile.from($0).seek(Int($1), whence: $2) < 0 ? -1 : 0 }
        reader.push_back_byte = { InputFile.from($0).seek(-1, whence: SEEK_CUR) < 0 ? EOF : $1 }
        reader.get_length = { Int64(InputFile.from($0).size) }
        reader.can_seek = { _ in 1 }
        return reader
    }
}
