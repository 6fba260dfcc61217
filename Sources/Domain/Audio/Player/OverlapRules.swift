import Codecs
import Glibc
import Model

/// The end of a track that is mixed with the start of the next.
struct Overlap: Sendable {
    /// Of the track that ends.
    let frames: Range<Int>
    /// False for MixRamp, where the songs' own fades do the work.
    let isFaded: Bool
}

/// When two tracks overlap, by crossfade or MixRamp, and for how long.
struct OverlapRules {
    /// As in MPD, jingles and short interludes are never faded.
    private static let shortestFadedSong = Duration.seconds(20)
    private static let longestRampSeconds = 30.0

    let mixing: Mixing

    /// The frames at the end of a track that an overlap may cover.
    func possibleFrames(of track: LoadedTrack) -> Range<Int>? {
        // DSD cannot be mixed.
        guard mixing.crossfade > .zero, !track.isStream, track.properties?.format.sample != .dsd,
            let duration = track.properties?.duration,
            duration >= Self.shortestFadedSong, duration > mixing.crossfade * 2
        else { return nil }
        let mayRamp = quietSeconds(at: \.endRamp, of: track) != nil
        let longestRamp = mayRamp ? min(Self.longestRampSeconds, duration.seconds / 2) : 0
        let seconds = max(mixing.crossfade.seconds, longestRamp)
        return track.frame(at: duration.seconds - seconds)..<track.frame(at: duration.seconds)
    }

    /// Nil if the tracks do not suit. After a seek or a late choice, the overlap takes what is left from `earliestFrame` on.
    func overlap(from ending: LoadedTrack, to next: LoadedTrack, format: AudioFormat, earliestFrame: Int) -> Overlap? {
        guard let possible = possibleFrames(of: ending), possibleFrames(of: next) != nil,
            let incoming = next.properties, incoming.format.asFloat == format.asFloat, let duration = incoming.duration
        else { return nil }
        let ramped = rampedSeconds(from: ending, to: next).map { min($0, duration.seconds / 2) }
        let length = format.frames(inSeconds: ramped ?? mixing.crossfade.seconds)
        let start = max(possible.lowerBound, possible.upperBound - length, earliestFrame)
        guard start < possible.upperBound else { return nil }
        return Overlap(frames: start..<possible.upperBound, isFaded: ramped == nil)
    }

    /// MixRamp's overlap, in which the next song rises past the threshold `mixRampDelay` after this one has fallen below
    /// it. Nil unless both have the tags, or have been measured.
    private func rampedSeconds(from ending: LoadedTrack, to next: LoadedTrack) -> Double? {
        guard let delay = mixing.mixRampDelay, let tail = quietSeconds(at: \.endRamp, of: ending),
            let head = quietSeconds(at: \.startRamp, of: next)
        else { return nil }
        return max(0, tail + head - delay.seconds)
    }

    /// For how long one end of a song is heard below MixRamp's threshold.
    private func quietSeconds(at end: WritableKeyPath<ReplayGain, MixRamp?>, of track: LoadedTrack) -> Double? {
        guard let delay = mixing.mixRampDelay, delay > .zero, var tagged = track.properties?.loudness else {
            return nil
        }
        tagged.levels.override(with: track.track.gain)
        // The tags say nothing of the ends of a cue sheet's tracks.
        if track.track.range != .whole { tagged[keyPath: end] = nil }
        let loudness = mixing.loudness(of: track.track, tagged: tagged)
        let gain = 20 * log10(Double(loudness.factor(mixing.replayGain)))
        return loudness[keyPath: end]?.seconds(below: mixing.mixRampDecibels - gain)
    }
}
