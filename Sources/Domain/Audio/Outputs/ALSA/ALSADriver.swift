import CALSA
import Codecs
import Model
import Synchronization

final class ALSADriver: OutputDriver {
    struct Options {
        var device = ALSAEndpoint.named("default")
        /// Flags for snd_pcm_open that turn off ALSA's own conversions.
        var mode: Int32 = 0
        var bufferMicroseconds: UInt32 = 500_000
        var periodMicroseconds: UInt32?
        /// Nil frees the card after a while.
        var closesOnPause: Bool?
        var endsDSDWithSilence = false
        var resetsBeforeDSD = false
    }

    /// What `outputset` can change. It counts from the next opening of the device.
    struct Formats {
        var allowed = AllowedFormats()
        var usesDoP = false
    }

    static let entry = OutputRegistry.Entry(type: "alsa") { parameters in
        var options = Options()
        let device = try parameters.takeText("device", expecting: "a name from \"aplay -L\"") ?? "default"
        options.device = .named(device)
        let conversions = [
            ("auto_resample", SND_PCM_NO_AUTO_RESAMPLE), ("auto_channels", SND_PCM_NO_AUTO_CHANNELS),
            ("auto_format", SND_PCM_NO_AUTO_FORMAT),
        ]
        for (name, flag) in conversions where try parameters.takeFlag(name) == false { options.mode |= flag }

        // In microseconds. Zero leaves the choice to rondo.
        func takeTime(_ name: String) throws -> UInt32? {
            try parameters.takeTuning(name, in: 0...2_000_000).flatMap { $0 < 1 ? nil : UInt32($0) }
        }
        options.bufferMicroseconds = try takeTime("buffer_time") ?? options.bufferMicroseconds
        options.periodMicroseconds = try takeTime("period_time")
        options.closesOnPause = try parameters.takeFlag("close_on_pause")
        options.endsDSDWithSilence = try parameters.takeFlag("stop_dsd_silence") ?? false
        options.resetsBeforeDSD = try parameters.takeFlag("thesycon_dsd_workaround") ?? false

        let example = "formats such as \"96000:24:* *:16:* dsd64:*=dop\""
        let allowed = try parameters.take("allowed_formats", expecting: example, AllowedFormats.init(parsing:))
        let formats = Formats(allowed: allowed ?? AllowedFormats(), usesDoP: try parameters.takeFlag("dop") ?? false)
        return ALSADriver(options, controls: .named(card(of: device)), formats: formats)
    }

    let controls: ALSAEndpoint?
    private let options: Options
    private let formats: Mutex<Formats>

    init(_ options: Options = Options(), controls: ALSAEndpoint? = nil, formats: Formats = Formats()) {
        self.controls = controls
        self.options = options
        self.formats = Mutex(formats)
    }

    /// Whether there is a sound card, or a configuration that makes `default` work without one.
    static var hasDefaultDevice: Bool {
        rondo_alsa_silence()
        var card: Int32 = -1
        if snd_card_next(&card) == 0, card >= 0 { return true }
        return (try? ALSADriver().probe()) != nil
    }

    func probe() throws { snd_pcm_close(try options.device.openPCM(mode: SND_PCM_NONBLOCK)) }

    func open(_ format: AudioFormat) throws -> any OutputDevice {
        try ALSADevice.open(options, near: formats.withLock { $0.allowed.choice(for: format) })
    }

    var mayPlayDSD: Bool { if case .named = options.device { true } else { false } }

    func open(for sound: DSDSound) throws -> (any OutputDevice)? {
        let formats = formats.withLock { $0 }
        guard let usesDoP = formats.allowed.usesDoP(for: sound.format) else { return nil }
        return try DSDDevice.open(options, for: sound, overPCM: usesDoP || formats.usesDoP)
    }

    var attributes: [(name: String, value: String)] {
        let formats = formats.withLock { $0 }
        let dop = [(name: "dop", value: formats.usesDoP ? "1" : "0")]
        return [("allowed_formats", formats.allowed.description)] + (mayPlayDSD ? dop : [])
    }

    func checkedValue(_ value: String, ofAttribute name: String) throws -> String {
        guard name == "allowed_formats" else {
            guard let isOn = Bool(setting: value) else { throw AudioError("Bad 'dop' value") }
            return isOn ? "1" : "0"
        }
        guard let allowed = AllowedFormats(parsing: value) else { throw AudioError("Invalid audio format: \(value)") }
        return allowed.description
    }

    func setAttribute(_ name: String, to value: String) {
        formats.withLock { formats in
            if name == "dop" {
                formats.usesDoP = value == "1"
            } else {
                formats.allowed = AllowedFormats(parsing: value) ?? formats.allowed
            }
        }
    }

    /// The controls that belong to a device: "hw:1" for "plughw:1,0".
    static func card(of device: String) -> String {
        let parts = device.split(separator: ":", maxSplits: 1)
        let onCard = ["hw", "plughw", "default", "sysdefault", "front", "dmix", "iec958", "hdmi"]
        guard parts.count == 2, onCard.contains(String(parts[0])) else { return "default" }
        return "hw:" + parts[1].prefix { $0 != "," }
    }
}
