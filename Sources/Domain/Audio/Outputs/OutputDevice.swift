import Codecs
import Model

/// The checked settings of an output, from which its device is opened.
protocol OutputDriver: Sendable {
    /// The device may settle on another format than the one that is asked for.
    func open(_ format: AudioFormat) throws -> any OutputDevice
    var mayPlayDSD: Bool { get }
    /// Nil if the device cannot take that DSD unchanged.
    func open(for sound: DSDSound) throws -> (any OutputDevice)?

    /// Throws if the device cannot be had. It makes no sound, and creates nothing.
    func probe() throws

    /// Sets up what is to last while the output is enabled, such as a port. It is called again before each `open`.
    func start() throws
    func stop()
    /// Names the song that is playing.
    func setTitle(_ title: Text)

    /// Where the hardware's volume is, unless `mixer_device` says otherwise. Nil if there is none.
    var controls: ALSAEndpoint? { get }
    /// What is to be announced on the local network.
    var announcedService: (type: String, port: UInt16)? { get }

    var attributes: [(name: String, value: String)] { get }
    /// The value as `attributes` would spell it. The name is one of those.
    func checkedValue(_ value: String, ofAttribute name: String) throws -> String
    /// The value has been checked.
    func setAttribute(_ name: String, to value: String)
}

extension OutputDriver {
    var mayPlayDSD: Bool { false }
    func open(for sound: DSDSound) -> (any OutputDevice)? { nil }
    func probe() {}
    func start() {}
    func stop() {}
    func setTitle(_ title: Text) {}
    var controls: ALSAEndpoint? { nil }
    var announcedService: (type: String, port: UInt16)? { nil }
    var attributes: [(name: String, value: String)] { [] }
    func checkedValue(_ value: String, ofAttribute name: String) -> String { value }
    func setAttribute(_ name: String, to value: String) {}
}

/// An open device, closed with its last reference. It stays on its output's thread, and only its closing may block.
protocol OutputDevice: AnyObject {
    var format: AudioFormat { get }
    /// Whether it would have that format for any song, and so need not be opened again for another.
    var hasFixedFormat: Bool { get }
    /// Where each channel is heard, if it knows. A channel that is nil is to stay silent.
    var speakers: [Speaker?]? { get }
    /// The seconds until the last frame that was written is heard.
    var delay: Double { get }
    var readiness: Readiness { get }
    /// After how long a pause it is to be closed, so that other programs can have it. Nil for never.
    var releaseSeconds: Double? { get }

    /// Tells that it goes on where an earlier device was closed, with no stop between them.
    func noteReopening()
    /// Tells which song the sound from here on belongs to.
    func begin(_ song: SongLabel) throws
    /// Returns how many frames it took, which is zero if it is full.
    func write(_ pcm: PCMBuffer, from frame: Int) throws -> Int
    /// Returns false if the device cannot hold on to what it has buffered.
    func pause() -> Bool
    /// Returns false if it has lost what it held, and has to be opened again.
    func resume() -> Bool
    /// Drops what is buffered. A paused device stays silent until it is written to.
    func discard()
    /// Waits until what is buffered has been heard.
    func drain()
}

extension OutputDevice {
    var hasFixedFormat: Bool { false }
    var speakers: [Speaker?]? { nil }
    var releaseSeconds: Double? { nil }
    func noteReopening() {}
    func begin(_ song: SongLabel) {}
}

/// How to tell that a full device has room again.
enum Readiness {
    case writable(descriptor: Int32)
    case after(seconds: Double)
}

/// The shape of a song's DSD.
struct DSDSound: Equatable {
    let format: AudioFormat
    let speakers: [Speaker]
}

/// A device is not plugged in, and may be again in a moment.
struct AbsentDevice: Error, CustomStringConvertible {
    let description: String
}
