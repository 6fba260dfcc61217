import Audio
import Model
import Platform

/// Where the current song stands.
public struct PlaybackProgress: Sendable {
    public var elapsed: Duration
    public var duration: Duration?
    public var format: AudioFormat?
    public var kilobitsPerSecond = 0
    public var isSeekable = true
}

/// Keeps a player in line with a partition's state, and turns the player's reports into changes of that state.
@EventLoop
final class PlayerDriver {
    /// What the player is to do when the current song ends.
    private struct Plan: Equatable {
        var entry: QueueEntry.ID?
        var source: AudioSource?
        var range: TimeRange?
        var startsPaused: Bool
    }

    let player: Player
    private let environment: PlaybackEnvironment
    private let onEvent: @Sendable (PlayerEvent) -> Void
    private var token: UInt64?
    private var isPaused = false
    private var upcoming: (plan: Plan, token: UInt64)?
    private var mixing: Mixing?
    private var measured = MeasuredLoudness()
    private var slots: [OutputSlot] = []
    private var titledSong: Song?
    /// What the player has last said of an output that does not work.
    private var outputError: String?
    /// By the name of their output.
    private var volumeWatchers: [Text: Task<Void, Never>] = [:]

    init(environment: PlaybackEnvironment, onEvent: @escaping @Sendable (PlayerEvent) -> Void) {
        self.environment = environment
        self.onEvent = onEvent
        player = Player(decoding: environment.decoding, onEvent: onEvent)
    }

    deinit { for watcher in volumeWatchers.values { watcher.cancel() } }

    /// Looks up what `follow` will need to know.
    func prepare(for state: PartitionState) async {
        guard measured.lacksSongs(of: state, mode: environment.replayGainMode(in: state)) else { return }
        let isSounding = token == state.start.token
        measured = await measured.adding(songsOf: state, isSounding: isSounding, from: environment.analyses)
    }

    func follow(_ state: PartitionState) {
        followSettings(of: state)
        followTitle(of: state.transport == .stop ? nil : state.currentEntry?.song)
        guard state.transport != .stop, let entry = state.currentEntry else {
            if token.take() != nil { player.stop() }
            return
        }
        let pauses = state.transport == .pause
        if token != state.start.token {
            player.play(track(for: entry.song, token: state.start.token), from: state.start.offset, paused: pauses)
            upcoming = nil
        } else if pauses != isPaused {
            player.setPaused(pauses)
        }
        token = state.start.token
        isPaused = pauses
        let plan = plan(for: state)
        if plan == upcoming?.plan { return }
        let nextToken = UInt64.random(in: 0...(.max))
        upcoming = (plan, nextToken)
        player.setUpcoming(
            state.next.map { track(for: state.queue[$0].song, token: nextToken) }, after: state.start.token,
            startsPaused: plan.startsPaused)
    }

    /// Reports about a song that a command has replaced since are dropped.
    func apply(_ event: PlayerEvent, to state: inout PartitionState) {
        switch event {
        case .advanced(let from, let to, let paused) where from == token:
            // The queue may have changed after the player went on; then the right song is started afresh.
            let isExpected = upcoming?.token == to && upcoming?.plan == plan(for: state)
            state.songEnded(heardLength: player.length(ofEnded: from))
            guard isExpected else { return }
            state.start.token = to
            token = to
            isPaused = paused
            upcoming = nil
            player.setPaused(paused)
        case .finished(let ended) where ended == token:
            state.songEnded(heardLength: player.length(ofEnded: ended))
        case .failed(let failed, let message) where failed == token:
            Log.warning(message)
            state.songFailed(message)
        case .outputFailed(let failed, let message) where failed == token:
            isPaused = true
            outputError = message
            state.outputFailed(message)
        case .outputRecovered(let waiting) where waiting == token:
            // Whoever has cleared the error has accepted the pause.
            if state.transport == .pause, state.error != nil, state.error == outputError { state.play() }
        case .outputTrouble(let message):
            state.outputTroubleChanged(to: message, from: exchange(&outputError, with: message))
        case .tags(let playing, let tags) where playing == token:
            state.streamTagsChanged(to: tags)
        case .volumeChanged:
            for (index, slot) in state.outputs.enumerated() where slot.isPresent {
                guard let output = environment.output(slot), output.volume != slot.volume else { continue }
                state.outputs[index].volume = output.volume
                state.changes.insert(.mixer)
            }
            slots = state.outputs
        default:
            break
        }
    }

    /// `state` may be a draft whose song the player has not been given yet.
    func progress(in state: PartitionState) -> PlaybackProgress? {
        guard state.transport != .stop, let song = state.currentEntry?.song else { return nil }
        guard let heard = player.progress, heard.token == state.start.token else {
            let hasEnded = token == state.start.token
            let elapsed = hasEnded ? song.duration ?? state.start.offset : state.start.offset
            return PlaybackProgress(elapsed: elapsed, duration: song.duration, format: song.format)
        }
        return PlaybackProgress(
            elapsed: heard.elapsed, duration: heard.duration ?? song.duration, format: heard.format ?? song.format,
            kilobitsPerSecond: heard.kilobitsPerSecond, isSeekable: heard.isSeekable)
    }

    private func followSettings(of state: PartitionState) {
        let options = state.options
        var replayGain = environment.replayGain
        replayGain.mode = environment.replayGainMode(in: state)
        if replayGain.mode == .auto { replayGain.mode = options.isRandom ? .track : .album }
        let wanted = Mixing(
            crossfade: min(.seconds(options.crossfadeSeconds), .longestSong), mixRampDecibels: options.mixRampDecibels,
            mixRampDelay: options.mixRampDelay, replayGain: replayGain, measured: measured.bySong)
        if wanted != mixing { player.setMixing(wanted) }
        mixing = wanted

        if state.outputs == slots { return }
        func active(_ slots: [OutputSlot]) -> [OutputSlot] { slots.filter { $0.isPresent && $0.isEnabled } }
        for slot in state.outputs where slot.isPresent {
            follow(slot, after: slots.first { $0.isPresent && $0.name == slot.name })
        }
        if active(state.outputs).map(\.name) != active(slots).map(\.name) {
            player.setOutputs(active(state.outputs).compactMap(environment.output))
        }
        slots = state.outputs
    }

    /// `old` is nil for an output that is new to the partition.
    private func follow(_ slot: OutputSlot, after old: OutputSlot?) {
        guard let output = environment.output(slot) else { return }
        if slot.isEnabled != old?.isEnabled { output.setEnabled(slot.isEnabled) }
        for (name, attribute) in slot.attributes where attribute != old?.attributes[name] {
            do { try output.setAttribute(name, to: attribute.value) } catch {
                Log.warning("Output \"\(output.name)\" cannot take its stored \(name): \(error)")
            }
        }
        if old == nil {
            watchVolume(of: output, named: slot.name)
            output.setTitle(title)
        }
        // The hardware's volume gives way only to a client's command, never to a stored or stale one.
        guard let volume = slot.volume, volume != old?.volume, old != nil || !output.hasHardwareVolume else { return }
        output.setVolume(volume)
    }

    private func watchVolume(of output: Output, named name: Text) {
        guard let changes = output.volumeChanges() else { return }
        volumeWatchers[name]?.cancel()
        volumeWatchers[name] = Task { [onEvent] in
            for await _ in changes { onEvent(.volumeChanged) }
        }
    }

    private var title: Text { titledSong.map { SongLabel($0).title } ?? "" }

    private func followTitle(of song: Song?) {
        if song == titledSong { return }
        titledSong = song
        for slot in slots where slot.isPresent { environment.output(slot)?.setTitle(title) }
    }

    private func plan(for state: PartitionState) -> Plan {
        let entry = state.next.map { state.queue[$0] }
        return Plan(
            entry: entry?.id, source: entry.map { AudioSource($0.song) }, range: entry?.song.range,
            startsPaused: state.pausesAfterSong)
    }

    private func track(for song: Song, token: UInt64) -> Track {
        Track(
            token: token, source: AudioSource(song), range: song.range,
            gain: song.gain.completed(by: song.uri.fragmentGain),
            song: song.id, name: song.uri.withoutCredentials.description, label: SongLabel(song))
    }
}

extension SongURI {
    /// What `#gain=-3.5` at the end of a stream's address asks for. It stands in for ReplayGain tags.
    var fragmentGain: GainLevels {
        var levels = GainLevels()
        guard isStream, let mark = text.bytes.firstIndex(of: UInt8(ascii: "#")) else { return levels }
        let key = "gain=".utf8
        for field in text.bytes[(mark + 1)...].split(separator: UInt8(ascii: "&"))
        where field.starts(with: key, by: { $0.lowercasedASCII == $1 }) {
            levels.read(name: "replaygain_track_gain", value: Text(bytes: field.dropFirst(key.count)))
        }
        levels.album = levels.track
        return levels
    }
}
