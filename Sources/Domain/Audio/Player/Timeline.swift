import Codecs
import Model

/// The music that a player has at hand: the audible track, the upcoming one, how they join, and how far it has been heard.
///
/// Each output mixes for itself, so the rings hold the songs as they were decoded, and a change of the upcoming track or
/// of a setting needs no decoding again.
struct Timeline: Sendable {
    /// What follows a track.
    enum Successor: Equatable {
        case unknown
        case nothing
        case track(startsPaused: Bool)
    }

    /// Empty when stopped; otherwise the audible track, and then the upcoming one if `successor` says so.
    private(set) var tracks: [LoadedTrack] = []
    private(set) var successor = Successor.unknown
    /// The first output to get there decides it.
    private(set) var overlap: Overlap?
    /// The place in the audible track that every output has reached.
    private(set) var heardSeconds = 0.0
    var mixing = Mixing()

    /// Only while there is one.
    var audible: LoadedTrack { tracks[0] }

    var progress: Progress? {
        guard let track = tracks.first else { return nil }
        let frame = min(track.bufferedFrame(at: heardSeconds), track.ring.endFrame - 1)
        let chunk = track.ring.entry(containing: frame)?.chunk
        return Progress(
            token: track.track.token, elapsed: Duration(songSeconds: heardSeconds) ?? .longestSong,
            duration: track.properties?.duration, format: chunk?.pcm.format ?? track.properties?.format,
            kilobitsPerSecond: chunk?.kilobitsPerSecond ?? 0, isSeekable: track.properties?.isSeekable ?? true)
    }

    /// The frame of the upcoming track that follows the last of the audible one.
    var entryFrame: Int { overlap.map { max(0, audible.ring.endFrame - $0.frames.lowerBound) } ?? 0 }

    private var rules: OverlapRules { OverlapRules(mixing: mixing) }

    func successor(ofTrackAt index: Int) -> Successor {
        if index > 0 { return .unknown }
        return audible.failure == nil ? successor : .nothing
    }

    /// The time of a frame on the clock of the audible track. It lies past that track's end for one of the upcoming.
    func seconds(at frame: Int, of id: LoadedTrack.ID) -> Double {
        if id == audible.id { return audible.seconds(at: frame) }
        return audible.endSeconds + tracks[1].seconds(at: frame) - tracks[1].seconds(at: entryFrame)
    }

    // MARK: Choosing the tracks

    /// Replaces all tracks. It may have the decoder of the one before, which then stays open.
    mutating func start(_ track: LoadedTrack) {
        tracks.removeAll { $0.decoder === track.decoder }
        removeAll()
        tracks = [track]
        heardSeconds = track.offset.seconds
    }

    mutating func setUpcoming(_ track: LoadedTrack?, as successor: Successor) {
        removeTracks(from: 1)
        if let track { tracks.append(track) }
        self.successor = successor
    }

    mutating func removeAll() { removeTracks(from: 0) }

    /// Makes the upcoming track the audible one.
    mutating func advance() {
        let entry = entryFrame
        let old = tracks.removeFirst()
        old.decoder.close()
        heardSeconds = audible.seconds(at: entry) + max(0, heardSeconds - old.endSeconds)
        successor = .unknown
        overlap = nil
    }

    /// Frees what has been heard, and returns the stream tags that have come due with it.
    mutating func markHeard(upTo seconds: Double) -> [[TagValue]] {
        heardSeconds = max(heardSeconds, seconds)
        let frame = audible.frame(at: seconds)
        tracks[0].release(before: frame)
        if let overlap { tracks[1].release(before: frame - overlap.frames.lowerBound) }
        let due = audible.pendingTags.prefix { $0.frame <= frame }.map(\.tags)
        tracks[0].pendingTags.removeFirst(due.count)
        if let last = due.last { tracks[0].heardTags = last }
        return due
    }

    private mutating func removeTracks(from index: Int) {
        for track in tracks[index...] { track.decoder.close() }
        tracks.removeSubrange(index...)
        successor = .unknown
        overlap = nil
    }

    // MARK: Decoding

    /// Marks the tracks whose decoders are to start now, and returns them.
    mutating func takeTracksToOpen() -> [LoadedTrack] {
        let due = tracks.indices.filter { tracks[$0].phase == .queued && ($0 == 0 || isUpcomingDue) }
        for index in due { tracks[index].phase = .opening }
        return due.map { tracks[$0] }
    }

    func nextStep(for decoder: DecoderHandle) -> DecoderThread.Step {
        guard let track = tracks.first(where: { $0.decoder === decoder }) else { return .quit }
        switch track.phase {
        case .opening: return .open(track.id, track.track, offset: track.offset)
        case .decoding: return .decode(track.id)
        // After the end, the file stays open for a seek back.
        case .queued, .full, .ended, .failed: return .wait
        }
    }

    /// Does nothing if the track has been replaced.
    mutating func changeTrack(_ id: LoadedTrack.ID, _ change: (inout LoadedTrack) -> Void) {
        guard let index = tracks.firstIndex(where: { $0.id == id }) else { return }
        change(&tracks[index])
    }

    /// Opening no earlier than this keeps a stream fresh, and spares the disk while the queue is being edited.
    private var isUpcomingDue: Bool {
        if audible.phase == .ended { return true }
        guard let possible = rules.possibleFrames(of: audible) else { return false }
        return audible.ring.endFrame >= possible.lowerBound
    }

    // MARK: Playing

    /// The sound from a frame on, or nil if the output has to wait. No overlap can begin before `untakenFrame`, the first
    /// of the audible track that no output has taken.
    mutating func sound(from frame: Int, ofTrackAt index: Int, for output: Output, untakenFrame: Int) -> ConverterInput?
    {
        let leveling = output.appliesReplayGain ? mixing : nil
        guard var main = tracks[index].slice(from: frame, leveledBy: leveling) else { return nil }
        if index > 0 || overlap == nil, let possible = rules.possibleFrames(of: tracks[index]) {
            if frame < possible.lowerBound {
                main.limit(to: possible.lowerBound - frame)
            } else if !decideOverlap(afterTrackAt: index, format: main.pcm.format, earliestFrame: untakenFrame) {
                return nil
            }
        }
        guard index == 0, let overlap else { return ConverterInput(main: main) }

        let progress = frame - overlap.frames.lowerBound
        if progress < 0 {
            main.limit(to: -progress)
            return ConverterInput(main: main)
        }
        if progress >= tracks[1].ring.endFrame, !tracks[1].isComplete { return nil }
        guard var incoming = tracks[1].slice(from: progress, leveledBy: leveling),
            incoming.pcm.format.asFloat == main.pcm.format.asFloat
        else { return ConverterInput(main: main) }
        main.limit(to: incoming.frames.count)
        incoming.limit(to: main.frames.count)
        let step = 1 / Float(overlap.frames.count)
        let fade = overlap.isFaded ? (share: Float(progress) * step, step: step) : nil
        return ConverterInput(main: main, overlay: ConverterInput.Overlay(part: incoming, fade: fade))
    }

    /// Sets `overlap` if the tracks suit one. Returns false if that is not known yet.
    private mutating func decideOverlap(afterTrackAt index: Int, format: AudioFormat, earliestFrame: Int) -> Bool {
        let successor = successor(ofTrackAt: index)
        guard successor == .track(startsPaused: false), !tracks[1].isStream else { return successor != .unknown }
        guard tracks[1].properties != nil else { return tracks[1].isComplete }
        overlap = rules.overlap(from: audible, to: tracks[1], format: format, earliestFrame: earliestFrame)
        return true
    }
}

extension PCMSlice {
    fileprivate mutating func limit(to count: Int) { frames = frames.prefix(count) }
}
