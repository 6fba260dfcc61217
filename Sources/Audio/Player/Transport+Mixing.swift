import Model

// Crossfade and ReplayGain. Each output mixes for itself, so the rings hold the songs as they were decoded, and a
// change of the upcoming track or of a setting needs no decoding again.
extension Transport {
    /// As in MPD, jingles and short interludes are never faded.
    private static let shortestFadedSong = Duration.seconds(20)

    /// The frames at the end of a deck that a crossfade would cover.
    func plannedOverlap(of deck: Deck) -> Range<Int>? {
        guard mixing.crossfade > .zero, !deck.isStream, let duration = deck.song?.duration,
            duration >= Self.shortestFadedSong, duration > mixing.crossfade * 2
        else { return nil }
        return deck.frame(at: (duration - mixing.crossfade).seconds)..<deck.frame(at: duration.seconds)
    }

    /// The sound from a lane's next frame on, or nil if it has to wait.
    mutating func portion(for lane: Lane, ofDeckAt index: Int) -> Portion? {
        guard var main = part(of: decks[index], from: lane.frame, for: lane.output) else { return nil }
        if index > 0 || overlap == nil, let plan = plannedOverlap(of: decks[index]) {
            if lane.frame < plan.lowerBound {
                main.limit(to: plan.lowerBound - lane.frame)
            } else if !decideOverlap(plan, ofDeckAt: index, format: main.pcm.format) {
                return nil
            }
        }
        guard index == 0, let overlap else { return Portion(main: main) }

        let progress = lane.frame - overlap.lowerBound
        if progress < 0 {
            main.limit(to: -progress)
            return Portion(main: main)
        }
        if progress >= decks[1].ring.endFrame, !decks[1].isComplete { return nil }
        guard var incoming = part(of: decks[1], from: progress, for: lane.output),
            incoming.pcm.format.asFloat == main.pcm.format.asFloat
        else { return Portion(main: main) }
        main.limit(to: incoming.frames.count)
        incoming.limit(to: main.frames.count)
        let step = 1 / Float(overlap.count)
        return Portion(main: main, overlay: Portion.Overlay(part: incoming, share: Float(progress) * step, step: step))
    }

    /// Sets `overlap` if the tracks suit a crossfade. Returns false if that is not known yet.
    private mutating func decideOverlap(_ plan: Range<Int>, ofDeckAt index: Int, format: AudioFormat) -> Bool {
        let sequel = sequel(ofDeckAt: index)
        guard sequel == .track(startsPaused: false), !decks[1].isStream else { return sequel != .unknown }
        guard let song = decks[1].song else { return decks[1].isComplete }
        // After a seek or a late choice, the fade takes the time that is left.
        let start = lanes.reduce(plan.lowerBound) { max($0, $1.deck == decks[0].id ? $1.frame : .max) }
        if start < plan.upperBound, song.format.asFloat == format.asFloat, plannedOverlap(of: decks[1]) != nil {
            overlap = start..<plan.upperBound
        }
        return true
    }

    private func part(of deck: Deck, from frame: Int, for output: Output) -> Portion.Part? {
        guard !deck.isBuffering, let chunk = deck.ring.chunk(containing: frame) else { return nil }
        let gain = output.appliesReplayGain ? chunk.replayGain.factor(mixing.replayGain) : 1
        return Portion.Part(pcm: chunk.pcm, frames: frame - chunk.firstFrame..<chunk.pcm.frames, gain: gain)
    }
}

extension Portion.Part {
    fileprivate mutating func limit(to count: Int) { frames = frames.prefix(count) }
}
