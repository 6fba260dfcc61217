import CALSA
import Codecs
import Model
import Platform

/// An ALSA PCM in non-blocking mode. A timer paces the writes, which works alike with every plugin.
final class ALSADevice: OutputDevice {
    /// A shorter pause goes on at once. After a longer one, another program may have the card.
    private static let usualReleaseSeconds = 3.0

    let format: AudioFormat
    let speakers: [Speaker?]?
    let readiness: Readiness
    let releaseSeconds: Double?

    private let endpoint: ALSAEndpoint
    private let handle: OpaquePointer
    private let canPause: Bool
    private var layout: ALSALayout
    /// A suspended device does not tell.
    private var lastDelay = 0.0

    /// Takes the format nearest to the wanted one.
    static func open(_ options: ALSADriver.Options, near wanted: AudioFormat) throws -> ALSADevice {
        let wish = ALSASetup.Wish(format: wanted, encodings: ALSALayout.encodings(for: wanted.sample))
        // ALSA's own conversion drops the channels that a card lacks, the centre among them. It is needed only for a card
        // that takes no fewer than nine.
        for mode in wanted.channels > 2 ? [SND_PCM_NO_AUTO_CHANNELS, 0] : [0] {
            if let device = try ALSADevice(options, mode: mode, wish: wish) { return device }
        }
        throw AudioError("\(options.device) takes no usual format; try \"plughw\"")
    }

    /// Nil if the device refuses the wish.
    init?(_ options: ALSADriver.Options, mode: Int32, wish: ALSASetup.Wish) throws {
        endpoint = options.device
        let opened = try endpoint.openPCM(mode: SND_PCM_NONBLOCK | options.mode | mode)
        let isSoundServer = rondo_alsa_is_sound_server(opened)
        do {
            // A sound server takes any format, and then mixes and resamples it.
            if wish.isExact, isSoundServer { throw ALSASetup.Refusal() }
            let setup = try ALSASetup(opened, options, wish: wish)
            format = setup.format
            speakers = setup.speakers
            layout = setup.layout
            canPause = setup.canPause
            readiness = .after(seconds: format.seconds(of: Int(setup.bufferFrames)) / 3)
        } catch {
            snd_pcm_close(opened)
            if error is ALSASetup.Refusal { return nil }
            throw error
        }
        handle = opened
        // A sound server shares its card, and frees it by itself.
        let usual = isSoundServer ? nil : Self.usualReleaseSeconds
        releaseSeconds = options.closesOnPause.map { $0 ? 0 : nil } ?? usual
    }

    deinit { snd_pcm_close(handle) }

    var delay: Double {
        var frames = 0
        let code = snd_pcm_delay(handle, &frames)
        if code != -ESTRPIPE { lastDelay = code < 0 ? 0 : format.seconds(of: max(0, frames)) }
        return lastDelay
    }

    /// How many frames it would take now.
    func room() throws -> Int { try mending { available } }

    func write(_ pcm: PCMBuffer, from frame: Int) throws -> Int { try mending { attemptWrite(pcm, from: frame) } }

    func pause() -> Bool {
        snd_pcm_state(handle) != SND_PCM_STATE_RUNNING || (canPause && snd_pcm_pause(handle, 1) == 0)
    }

    /// A device that was suspended meanwhile would wake up still paused, or without its sound.
    func resume() -> Bool {
        switch snd_pcm_state(handle) {
        case SND_PCM_STATE_PAUSED: snd_pcm_pause(handle, 0) == 0
        case SND_PCM_STATE_SUSPENDED, SND_PCM_STATE_DISCONNECTED: false
        default: true
        }
    }

    // A device that fails here fails the next write too, which reports it.
    func discard() {
        snd_pcm_drop(handle)
        snd_pcm_prepare(handle)
    }

    func drain() {
        snd_pcm_nonblock(handle, 0)
        snd_pcm_drain(handle)
        snd_pcm_nonblock(handle, 1)
    }

    /// Repeats a call that has met an underrun or a suspend. It gives a number of frames, or an error's code.
    private func mending(_ call: () -> Int) throws -> Int {
        var result = call()
        if result == -EPIPE || result == -ESTRPIPE {
            if result == -EPIPE { Log.debug("Underrun on \(endpoint)") }
            // After an underrun, or a suspend that the driver cannot resume from, the stream starts anew.
            let resumed = result == -ESTRPIPE ? snd_pcm_resume(handle) : -1
            if resumed == -EAGAIN { return 0 }
            let code = resumed < 0 || !resume() ? snd_pcm_prepare(handle) : 0
            result = code < 0 ? Int(code) : call()
        }
        guard result >= 0 || result == -EAGAIN else { throw endpoint.error(Int32(result)) }
        return max(0, result)
    }

    /// A plugin that has stopped may only seem to be full, so its state is asked first.
    private var available: Int {
        switch snd_pcm_state(handle) {
        case SND_PCM_STATE_SUSPENDED: Int(-ESTRPIPE)
        case SND_PCM_STATE_DISCONNECTED: Int(-ENODEV)
        default: snd_pcm_avail(handle)
        }
    }

    private func attemptWrite(_ pcm: PCMBuffer, from frame: Int) -> Int {
        let room = available
        guard room > 0 else { return room }
        let count = min(room, pcm.frames - frame)
        return layout.withBytes(of: pcm, frames: frame..<frame + count) { snd_pcm_writei(handle, $0, UInt(count)) }
    }
}
