import Codecs
import Glibc
import Model
import Platform
import Synchronization

/// Writes what is played to a file, or to one for each song.
final class RecorderDriver: OutputDriver {
    fileprivate enum Destination {
        case file(FilePath)
        case filePerSong(PathPattern)
    }

    static let entry = OutputRegistry.Entry(type: "recorder") { parameters in
        let encoding = try EncoderSettings(&parameters)
        if let pattern = try parameters.takeText("format_path", expecting: "a path with tags such as %title%") {
            _ = try parameters.take("path", expecting: "either path or format_path") { _ in String?.none }
            return RecorderDriver(.filePerSong(PathPattern(pattern)), encoding: encoding)
        }
        guard let path = try parameters.takeText("path", expecting: "the path of a file") else {
            throw parameters.missing("path", example: "\"~/recording.ogg\"")
        }
        return RecorderDriver(.file(FilePath(path)), encoding: encoding)
    }

    fileprivate let destination: Destination
    /// Whether the last recording broke off. Trying again must not replace what there is of it.
    fileprivate let wasInterrupted = Atomic(false)
    private let encoding: EncoderSettings

    private init(_ destination: Destination, encoding: EncoderSettings) {
        self.destination = destination
        self.encoding = encoding
    }

    func probe() throws {
        _ = try Encoder(encoding)
        guard case .file(let path) = destination else { return }
        if path.exists { try path.checkIsWritable() } else { try path.checkCanBeCreated() }
    }

    /// A lossless recording has the format of the sound.
    func open(_ format: AudioFormat) throws -> any OutputDevice {
        var fitted = encoding
        if encoding.kind == .flac || encoding.kind == .wave {
            fitted = EncoderSettings(encoding.kind, near: format)
            fitted.options = encoding.options
        }
        return RecorderDevice(self, encoding: fitted)
    }
}

private final class RecorderDevice: OutputDevice {
    private static let mostNamesakes = 10_000

    let format: AudioFormat
    let delay = 0.0
    let readiness = Pacer.readiness

    private let driver: RecorderDriver
    private let encoding: EncoderSettings
    private var encoder: Encoder?
    private var scratch = PCMBuffer()
    /// Without it, the loss of the sound card would have the whole queue recorded, and counted as heard, in a moment.
    private var pacer = Pacer()
    private var isSequel = false

    init(_ driver: RecorderDriver, encoding: EncoderSettings) {
        self.driver = driver
        self.encoding = encoding
        format = encoding.format
    }

    deinit { do { try finishFile() } catch { Log.error("Failed to finish a recording: \(error)") } }

    /// Opening one file again would begin it anew.
    var hasFixedFormat: Bool { if case .file = driver.destination { true } else { false } }

    func noteReopening() { isSequel = true }

    func begin(_ song: SongLabel) throws {
        switch driver.destination {
        case .file(let path):
            guard encoder == nil else { return }
            let keepsOld = isSequel || driver.wasInterrupted.load(ordering: .relaxed)
            let file = keepsOld ? try Self.createBeside(path) : try File(path, flags: O_WRONLY | O_CREAT | O_TRUNC)
            encoder = try Encoder(encoding, file: file)
            driver.wasInterrupted.store(false, ordering: .relaxed)
        case .filePerSong(let pattern):
            try finishFile()
            guard let path = pattern.path(for: song, time: Self.time).map({ FilePath($0) }) else { return }
            try path.parent.createFolder()
            encoder = try Encoder(encoding, tags: song.tags, file: Self.createBeside(path))
        }
    }

    func write(_ pcm: PCMBuffer, from frame: Int) throws -> Int {
        let count = pacer.admit(pcm.frames - frame, of: format)
        guard count > 0 else { return 0 }
        scratch.removeAll()
        scratch.append(pcm, frame..<frame + count)
        do { try encoder?.encode(scratch) } catch {
            encoder = nil
            driver.wasInterrupted.store(true, ordering: .relaxed)
            throw error
        }
        return count
    }

    func pause() -> Bool { true }

    func resume() -> Bool {
        pacer.resume()
        return true
    }

    func discard() {}
    func drain() {}

    private func finishFile() throws { try encoder.take()?.finish() }

    /// Creates the file or, if there is one with sound in it, "NAME (2)" and so on. Stations repeat their titles.
    private static func createBeside(_ path: FilePath) throws -> File {
        let name = SongURI(path.text)
        let suffix = Text(bytes: name.name.bytes.dropFirst(name.stem.bytes.count))
        for number in 1...mostNamesakes {
            let candidate = number == 1 ? path : path.parent.appending(FilePath("\(name.stem) (\(number))\(suffix)"))
            if (try? candidate.status().size) ?? 0 == 0 { return try File(candidate, flags: O_WRONLY | O_CREAT) }
        }
        throw AudioError("There are \(mostNamesakes) recordings like \(path) already")
    }

    private static var time: String {
        var now = Glibc.time(nil)
        var parts = tm()
        var text = [UInt8](repeating: 0, count: 32)
        gmtime_r(&now, &parts)
        let count = strftime(&text, text.count, "%FT%TZ", &parts)
        return String(decoding: text.prefix(count), as: UTF8.self)
    }
}
