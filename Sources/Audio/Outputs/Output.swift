import Dispatch
import Model
import Platform
import Synchronization

/// A configured place for sound to go. A player opens its device only while there is something to play.
public final class Output: Sendable {
    /// The values of `mixer_type`. A null mixer keeps a volume for others to apply.
    private enum Mixer: String {
        case software, null, none
    }

    private static let ignoredParameters = [
        "always_off", "always_on", "filters", "mixer_control", "mixer_device", "mixer_enabled", "mixer_index", "tags",
    ]

    public let name: String
    public let type: String

    let mask: AudioFormatMask
    let appliesReplayGain: Bool
    /// Held by the thread that uses the device, so that one player has closed it before the next opens it.
    let turn = DispatchSemaphore(value: 1)
    let driver: (any OutputDriver)?
    private let mixer: Mixer
    private let percent = Atomic(100)

    /// Checks the settings, and opens nothing.
    public convenience init(_ settings: OutputSettings) throws {
        let type = settings.type.lowercased()
        guard let entry = OutputRegistry.entries.first(where: { $0.type == type }) else {
            let types = OutputRegistry.entries.map(\.type).joined(separator: ", ")
            Log.warning(
                "\(settings.origin): output \"\(settings.name)\" stays disabled: its type, \(type), is none of \(types)"
            )
            self.init(name: settings.name, type: type, driver: nil, mixer: .none)
            return
        }

        var parameters = OutputParameters(settings)
        let mask = try parameters.take("format", expecting: "rate:bits:channels, such as \"48000:16:2\" or \"*:24:*\"")
        {
            AudioFormatMask(parsingPlayable: $0)
        }
        let mixer = try parameters.takeChoice("mixer_type", of: ["software", "hardware", "null", "none"])
        if mixer == "hardware" { Log.info("\(settings.origin): output \"\(settings.name)\" uses software volume") }
        let gainHandler = try parameters.takeChoice("replay_gain_handler", of: ["software", "mixer", "none"])
        let driver = try entry.configure(&parameters)
        try parameters.finish(ignoring: Self.ignoredParameters + entry.ignored)
        self.init(
            name: settings.name, type: type, driver: driver, mixer: mixer.flatMap(Mixer.init) ?? .software,
            mask: mask ?? AudioFormatMask(), appliesReplayGain: gainHandler != "none")
    }

    convenience init(name: String, type: String, driver: any OutputDriver) {
        self.init(name: name, type: type, driver: driver, mixer: .software)
    }

    private init(
        name: String, type: String, driver: (any OutputDriver)?, mixer: Mixer,
        mask: AudioFormatMask = AudioFormatMask(),
        appliesReplayGain: Bool = true
    ) {
        self.name = name
        self.type = type
        self.driver = driver
        self.mixer = mixer
        self.mask = mask
        self.appliesReplayGain = appliesReplayGain
    }

    /// The output of a server that has none configured.
    public static func standard() -> Output {
        if ALSADriver.hasDefaultDevice { return Output(name: "default", type: "alsa", driver: ALSADriver()) }
        Log.warning("No sound card was found, so playback is silent")
        return Output(name: "silence", type: "null", driver: NullDriver())
    }

    public var isSupported: Bool { driver != nil }

    /// Nil if the output has no mixer.
    public var volume: Int? { mixer == .none ? nil : percent.load(ordering: .relaxed) }

    public func setVolume(_ percent: Int) { self.percent.store(min(100, max(0, percent)), ordering: .relaxed) }

    public var attributes: [(name: String, value: String)] { driver?.attributes ?? [] }

    public func setAttribute(_ name: String, to value: String) throws {
        guard let driver else { throw AudioError("Unsupported attribute") }
        try driver.setAttribute(name, to: value)
    }

    var volumeFactor: Float { mixer == .software ? VolumeRamp.factor(forPercent: volume ?? 100) : 1 }
}

extension AudioFormatMask {
    /// Nil also for a format that sound cannot be converted to.
    init?(parsingPlayable text: some StringProtocol) {
        self.init(parsing: text)
        guard sample != .dsd, rate.map(AudioFormat.playableRates.contains) ?? true else { return nil }
    }
}
