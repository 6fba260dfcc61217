import Codecs
import Model

/// One playing of a track: its decoder, and what that has decoded.
struct LoadedTrack: Sendable {
    typealias ID = Int

    enum Phase: Equatable {
        /// It has no thread yet.
        case queued
        case opening
        case decoding
        /// The decoder sleeps until the ring wants more.
        case full
        case ended
        case failed(String)
    }

    /// Frames of one rate. There is more than one section only in a chained file or a stream.
    private struct RateSection {
        let firstFrame: Int
        let seconds: Double
        let format: AudioFormat
    }

    let id: ID
    let track: Track
    let offset: Duration
    let decoder: DecoderHandle
    var phase = Phase.queued
    var properties: TrackProperties?
    /// Tags that are announced when their frame is heard.
    var pendingTags: [(frame: Int, tags: [TagValue])] = []
    /// The last of those that have been announced.
    var heardTags: [TagValue]?
    private(set) var ring = ChunkRing()
    private var sections: [RateSection] = []

    init(id: ID, track: Track, offset: Duration, decoder: DecoderHandle) {
        self.id = id
        self.track = track
        self.offset = offset
        self.decoder = decoder
    }

    var failure: String? { if case .failed(let cause) = phase { cause } else { nil } }
    var isComplete: Bool { phase == .ended || failure != nil }
    var isStream: Bool { if case .stream = track.source { true } else { false } }
    var endSeconds: Double { seconds(at: ring.endFrame) }

    /// A stream gathers a second of sound first, to ride out the network's hiccups.
    var isBuffering: Bool { isStream && !isComplete && !ring.isFull && endSeconds - offset.seconds < 1 }

    /// The time of a frame, from the start of the track's range.
    func seconds(at frame: Int) -> Double {
        guard let section = sections.last(where: { $0.firstFrame <= frame }) else { return offset.seconds }
        return section.seconds + section.format.seconds(of: frame - section.firstFrame)
    }

    func frame(at seconds: Double) -> Int {
        guard let section = sections.last(where: { $0.seconds <= seconds }) else { return 0 }
        return section.firstFrame + section.format.frames(inSeconds: seconds - section.seconds)
    }

    func label(at frame: Int) -> SongLabel {
        let sent = pendingTags.last { $0.frame <= frame }?.tags ?? heardTags
        return sent.map(track.label.updated) ?? track.label
    }

    /// The nearest frame that can still be played.
    func bufferedFrame(at seconds: Double) -> Int { min(max(frame(at: seconds), ring.startFrame), ring.endFrame) }

    /// The frames from `frame` to the end of its chunk, or nil if they are not there yet. Without `mixing`, no gain applies.
    func slice(from frame: Int, leveledBy mixing: Mixing?) -> PCMSlice? {
        guard !isBuffering, let entry = ring.entry(containing: frame) else { return nil }
        let chunk = entry.chunk
        let gain = mixing.map { $0.loudness(of: track, tagged: chunk.replayGain).factor($0.replayGain) }
        return PCMSlice(
            pcm: chunk.pcm, frames: frame - entry.firstFrame..<chunk.pcm.frames,
            gain: gain ?? 1, speakers: chunk.speakers)
    }

    mutating func push(_ chunk: DecodedChunk) {
        var chunk = chunk
        chunk.replayGain.levels.override(with: track.gain)
        if let tags = chunk.newTags { pendingTags.append((ring.endFrame, tags)) }
        if sections.last?.format.rate != chunk.pcm.format.rate {
            sections.append(RateSection(firstFrame: ring.endFrame, seconds: endSeconds, format: chunk.pcm.format))
        }
        ring.push(chunk)
        phase = ring.isFull ? .full : .decoding
    }

    mutating func release(before frame: Int) {
        ring.release(before: frame)
        guard phase == .full, ring.wantsRefill else { return }
        phase = .decoding
        decoder.wakeUp.signal()
    }
}
