import CGameMusic
import Model
import Platform

/// The music of old consoles and computers, with Game Music Emu. A file's tunes play in turn, and each is a chapter.
///
/// FFmpeg's wrapper of the same library plays only one tune, and never fades one that loops.
final class GameMusicDecoder: Synthesizer {
    static let entry = DecoderRegistry.Entry(
        name: "gme", suffixes: ["ay", "gbs", "gym", "hes", "kss", "nsf", "nsfe", "sap", "spc", "vgm", "vgz"],
        mimeTypes: [], containers: [], open: { try GameMusicDecoder($0) }, goesBySuffix: true)

    private struct Tune {
        let title: Text
        /// After this it fades out, unless it has ended.
        let playTime: Duration
        let length: Duration
    }

    private static let blockFrames = 4096
    private static let usualFadeSeconds = 8
    private static let longestTune = Duration.seconds(3600)

    private static let library: Result<GameMusicFunctions, AudioError> = {
        var functions = GameMusicFunctions()
        guard let reason = InputActivity.waiting({ rondo_load_game_music(&functions) }) else {
            return .success(functions)
        }
        return .failure(AudioError("Failed to load libgme (install libgme0): \(String(cString: reason))"))
    }()

    let format = AudioFormat(rate: 44100, sample: .int16, channels: 2)
    private(set) var metadata: [(name: Text, value: Text)] = []

    private let library: GameMusicFunctions
    private let fadeTime: Duration
    private var emulator: OpaquePointer?
    private var tunes: [Tune] = []
    /// The tune that plays next, and how much is left of the one before it.
    private var nextTune = 0
    private var framesLeft = 0
    /// So many of its last frames fade out.
    private var fadeFrames = 0

    init(_ input: InputFile) throws {
        library = try Self.library.get()
        fadeTime = .seconds(input.synthesis[.fadeSeconds] ?? Self.usualFadeSeconds)
        let score = try input.wholeScore()
        if score.starts(with: [0x1F, 0x8B]) {
            // The library unpacks a VGM file, but does not know one while it is packed.
            emulator = library.gme_new_emu(library.gme_identify_extension("vgz"), Int32(format.rate))
            guard emulator != nil else { throw AudioError("This libgme cannot play VGM files") }
            try check(library.gme_load_data(emulator, score, score.count))
        } else {
            try check(library.gme_open_data(score, score.count, &emulator, Int32(format.rate)))
        }
        library.gme_enable_accuracy(emulator, Int32(input.synthesis[.accuracy] ?? 0))
        let count = library.gme_track_count(emulator)
        for index in 0..<max(0, min(count, 256)) { try addTune(index, isOnlyOne: count == 1) }
    }

    deinit { if emulator != nil { library.gme_delete(emulator) } }

    var length: Duration? { tunes.map(\.length).reduce(.zero, +) }

    var chapters: [Chapter] {
        guard tunes.count > 1 else { return [] }
        var start = Duration.zero
        return tunes.enumerated().map { index, tune in
            defer { start += tune.length }
            return Chapter(title: tune.title.isEmpty ? "Tune \(index + 1)" : tune.title, start: start)
        }
    }

    /// A tune that ends before its time gives way to the next, since most files tell no lengths.
    func read(into block: inout PCMBuffer) throws {
        block.removeAll()
        while framesLeft == 0 || library.gme_track_ended(emulator) != 0 {
            guard nextTune < tunes.count else { return }
            try start(nextTune)
        }
        try play(min(framesLeft, Self.blockFrames), into: &block)
    }

    func seek(to time: Duration) throws {
        var rest = time
        nextTune = 0
        framesLeft = 0
        while nextTune < tunes.count, rest >= tunes[nextTune].length {
            rest -= tunes[nextTune].length
            nextTune += 1
        }
        guard nextTune < tunes.count else { return }
        try start(nextTune)
        // An emulator gets to a place only by running up to it.
        let framesAfterTarget = max(0, framesLeft - format.frames(in: rest))
        var skipped = PCMBuffer()
        while framesLeft > framesAfterTarget {
            try play(min(framesLeft - framesAfterTarget, Self.blockFrames), into: &skipped)
            InputActivity.noteProgress()
        }
    }

    private func addTune(_ index: Int32, isOnlyOne: Bool) throws {
        var pointer: UnsafeMutablePointer<gme_info_t>?
        try check(library.gme_track_info(emulator, &pointer, index))
        defer { library.gme_free_info(pointer) }
        guard let info = pointer?.pointee else { return }
        func text(_ value: UnsafePointer<CChar>?) -> Text { Text(value.map { String(cString: $0) } ?? "") }

        let playTime = min(max(.zero, .milliseconds(info.play_length)), Self.longestTune)
        let hasOwnEnd = info.loop_length == 0 && info.length > 0
        tunes.append(
            Tune(title: text(info.song), playTime: playTime, length: playTime + (hasOwnEnd ? .zero : fadeTime)))
        guard index == 0 else { return }
        let fields: [(name: Text, value: Text)] = [
            ("title", text(isOnlyOne ? info.song : info.game)), ("album", text(info.game)),
            ("artist", text(info.author)), ("genre", text(info.system)), ("comment", text(info.comment)),
        ]
        metadata = fields.filter { !$0.value.isEmpty }
    }

    private func start(_ index: Int) throws {
        try check(library.gme_start_track(emulator, Int32(index)))
        // The library's own fade has one length, so it is put off until after ours.
        library.gme_set_fade(emulator, Int32(tunes[index].length / .milliseconds(1)) + 1000)
        fadeFrames = format.frames(in: tunes[index].length - tunes[index].playTime)
        nextTune = index + 1
        framesLeft = format.frames(in: tunes[index].length)
    }

    private func play(_ frames: Int, into block: inout PCMBuffer) throws {
        var failure: gme_err_t?
        block.fill(format, capacity: frames, as: Int16.self) { samples in
            failure = library.gme_play(emulator, Int32(frames * format.channels), samples)
            for frame in min(max(0, framesLeft - fadeFrames), frames)..<frames {
                let remaining = Float(framesLeft - frame) / Float(fadeFrames)
                for index in 2 * frame..<2 * frame + 2 {
                    samples[index] = Int16(Float(samples[index]) * remaining * remaining)
                }
            }
            return frames
        }
        framesLeft -= frames
        try check(failure)
    }

    private func check(_ failure: gme_err_t?) throws { if let failure { throw AudioError(String(cString: failure)) } }
}
