import Codecs
import Dispatch
import Model
import Platform
import Synchronization

/// A configured place for sound to go. A player opens its device only while there is something to play.
public final class Output: Sendable {
    static let noCardWarning = "No sound card was found, so playback is silent until there is one"
    private static let equalizerAttribute = "equalizer"

    public let name: String
    public let type: String
    /// What `outputset` can change, with the values that the configuration gives.
    public let configuredAttributes: [(name: String, value: String)]

    let mask: AudioFormatMask
    let appliesReplayGain: Bool
    let filters: [SoundFilter]
    let equalizer: EqualizerProfile?
    /// Held by the thread that uses the device, so that one player has closed it before the next opens it.
    let deviceLock = DispatchSemaphore(value: 1)
    private let driver: (any OutputDriver)?
    private let mixer: Mixer
    private let silentStandIn: Output?
    private let hasOpened = Atomic(false)
    private let equalizes = Atomic(true)
    private let percent = Atomic(100)
    private let isEnabled = Atomic(true)
    /// Starts and stops the driver, which may wait for a name server or for listeners to leave.
    private let lifecycle = DispatchQueue(label: "rondo.output")

    /// Checks the settings, and opens nothing.
    public convenience init(_ settings: OutputSettings, access: AccessRules = AccessRules()) throws {
        let type = settings.type.lowercased()
        guard let entry = OutputRegistry.entries.first(where: { $0.type == type }) else {
            let types = OutputRegistry.entries.map(\.type).joined(separator: ", ")
            Log.warning(
                "\(settings.origin): output \"\(settings.name)\" stays disabled: its type, \(type), is none of \(types)"
            )
            self.init(name: settings.name, type: type, driver: nil, mixer: .none)
            return
        }

        var parameters = try OutputParameters(settings, access: access)
        let gainHandler = try parameters.takeChoice("replay_gain_handler", of: ["software", "mixer", "none"])
        let driver = try entry.configure(&parameters)
        let mixer = try Mixer(&parameters, controls: driver.controls)
        let equalizer = try parameters.takeEqualizer()
        parameters.logUnused()
        self.init(
            name: settings.name, type: type, driver: driver, mixer: mixer,
            mask: parameters.mask, appliesReplayGain: gainHandler != "none",
            filters: settings.filters, equalizer: equalizer)
    }

    convenience init(name: String, type: String, driver: any OutputDriver) {
        self.init(name: name, type: type, driver: driver, mixer: .software)
    }

    private init(
        name: String, type: String, driver: (any OutputDriver)?, mixer: Mixer,
        mask: AudioFormatMask = AudioFormatMask(),
        appliesReplayGain: Bool = true, filters: [SoundFilter] = [], equalizer: EqualizerProfile? = nil,
        standIn: Output? = nil
    ) {
        self.name = name
        self.type = type
        self.driver = driver
        self.mixer = mixer
        self.mask = mask
        self.appliesReplayGain = appliesReplayGain
        self.filters = filters
        self.equalizer = equalizer
        silentStandIn = standIn
        let fixed = equalizer == nil ? [] : [(name: Self.equalizerAttribute, value: "on")]
        configuredAttributes = (driver?.attributes ?? []) + fixed
    }

    /// The output of a server that has none configured.
    public static func standard() -> Output {
        let hasCard = ALSADriver.hasDefaultDevice
        if !hasCard { Log.warning(noCardWarning) }
        let standIn = hasCard ? nil : Output(name: "silence", type: "null", driver: NullDriver())
        return Output(name: "default", type: "alsa", driver: ALSADriver(), mixer: .software, standIn: standIn)
    }

    /// Keeps time in its place, on a machine that has had no sound card so far.
    var standIn: Output? { hasOpened.load(ordering: .relaxed) ? nil : silentStandIn }

    public var announcedService: (type: String, port: UInt16)? { driver?.announcedService }

    public var isSupported: Bool { driver != nil }

    /// Throws if its device, its filters or its mixer cannot be had now.
    public func probe() throws {
        if standIn == nil { try driver?.probe() }
        var chain = FilterChain(filters)
        let silence = PCMBuffer.silence(AudioFormat(rate: 44100, sample: .int16, channels: 2), frames: 64)
        _ = try chain.process(ConverterInput(main: PCMSlice(pcm: silence, frames: 0..<silence.frames)))
        if case .hardware(let mixer) = mixer { try mixer.probe() }
    }

    /// An enabled output keeps its port or its named pipe open, even while nothing plays.
    public func setEnabled(_ isEnabled: Bool) {
        self.isEnabled.store(isEnabled, ordering: .relaxed)
        lifecycle.async { [self] in
            do {
                if isEnabled { try driver?.start() } else { driver?.stop() }
            } catch {
                Log.error("Failed to enable \"\(name)\" (\(type)); \(error)")
            }
        }
    }

    /// Names the song for the listeners of a stream.
    public func setTitle(_ title: Text) { driver?.setTitle(title) }

    /// Nil if the output has no mixer, or its hardware mixer cannot be reached.
    public var volume: Int? {
        switch mixer {
        case .software, .null: percent.load(ordering: .relaxed)
        case .hardware(let mixer): mixer.percent
        case .none: nil
        }
    }

    public func setVolume(_ percent: Int) {
        let percent = min(100, max(0, percent))
        self.percent.store(percent, ordering: .relaxed)
        if case .hardware(let mixer) = mixer { mixer.setPercent(percent) }
    }

    /// Whether the volume is the device's own, which other programs change too.
    public var hasHardwareVolume: Bool { if case .hardware = mixer { true } else { false } }

    /// Tells when a hardware volume, which is unknown until this is called, has been found or changed. Nil for any other.
    public func volumeChanges() -> AsyncStream<Void>? {
        if case .hardware(let mixer) = mixer { mixer.changes() } else { nil }
    }

    /// The value in its usual spelling. Throws if the output cannot take it.
    public func checkedValue(_ value: String, ofAttribute name: String) throws -> String {
        guard let driver, configuredAttributes.contains(where: { $0.name == name }) else {
            throw AudioError("Unsupported attribute")
        }
        guard name == Self.equalizerAttribute else { return try driver.checkedValue(value, ofAttribute: name) }
        guard let isOn = Bool(setting: value) else { throw AudioError("The equalizer is either \"on\" or \"off\"") }
        return isOn ? "on" : "off"
    }

    public func setAttribute(_ name: String, to value: String) throws {
        let checked = try checkedValue(value, ofAttribute: name)
        if name == Self.equalizerAttribute {
            equalizes.store(checked == "on", ordering: .relaxed)
        } else {
            driver?.setAttribute(name, to: checked)
        }
    }

    var isEqualizerOn: Bool { equalizer != nil && equalizes.load(ordering: .relaxed) }

    /// Whether DSD of that format could reach the device as it is. Nothing can be calculated on DSD, not even a volume.
    func mayPass(_ format: AudioFormat) -> Bool {
        driver?.mayPlayDSD == true && mask.matches(format) && volumeFactor == 1 && !isEqualizerOn
    }

    var volumeFactor: Float { if case .software = mixer { VolumeRamp.factor(forPercent: volume ?? 100) } else { 1 } }

    /// Prefers `dsd`, if there is any. A start that failed is tried again.
    func openDevice(_ format: AudioFormat, or dsd: DSDSound?) throws -> any OutputDevice {
        guard let driver else { throw AudioError("rondo has no such type of output") }
        try lifecycle.sync { if isEnabled.load(ordering: .relaxed) { try driver.start() } }
        let device = try dsd.flatMap { try driver.open(for: $0) } ?? driver.open(format)
        hasOpened.store(true, ordering: .relaxed)
        return device
    }
}

extension AudioFormatMask {
    /// Nil also for a format that sound cannot be converted to.
    init?(parsingPlayable text: some StringProtocol) {
        self.init(parsing: text)
        guard sample != .dsd, rate.map(AudioFormat.playableRates.contains) ?? true else { return nil }
    }
}
