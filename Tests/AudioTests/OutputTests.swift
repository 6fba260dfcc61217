import Foundation
import Model
import Testing

@testable import Audio
@testable import Codecs

@Suite(.timeLimit(.minutes(2))) struct OutputTests {
    private let rig: Rig

    init() throws { rig = try Rig() }

    /// ALSA's `file` plugin in front of its null device.
    private func useALSA(_ parameters: [String: String] = [:]) throws {
        let device = "file:FILE=\(rig.studio.path("alsa")),FORMAT=raw"
        rig.player.setOutputs([try Output("alsa", parameters.merging(["device": device]) { first, _ in first })])
    }

    @Test(arguments: [(SampleFormat.int16, 44100, "s16"), (.int24, 96000, "s32")])
    func alsaReceivesTheSamplesUnchanged(sample: SampleFormat, rate: Int, encoding: String) async throws {
        let song = Signal.sweep(frames: 70001, rate: rate, bits: sample.bits)
        let recipe = "flac -sample_fmt \(encoding)"
        try useALSA()
        try await rig.play([rig.track(1, song[..<30011], recipe), rig.track(2, song[30011...], recipe)])
        #expect(
            try Signal(raw: rig.studio.read("alsa"), format: AudioFormat(rate: rate, sample: sample, channels: 2))
                == song)
    }

    @Test func alsaGetsItsOwnChannelOrderAndAnAllowedFormat() async throws {
        try useALSA(["allowed_formats": "96000:24:* dsd64:*=dop"])
        try await rig.play([rig.track(1, .tones([400, 600, 900, 60, 1300, 1700], frames: 12000, rate: 48000))])
        let sound = try Signal(
            raw: rig.studio.read("alsa"), format: AudioFormat(rate: 96000, sample: .int24, channels: 6))
        #expect(sound.frames == 24000)
        for (channel, pitch) in [400.0, 600, 1300, 1700, 900, 60].enumerated() {
            #expect(sound.level(of: pitch, channel: channel) > -7)
        }
    }

    @Test func packedSamplesTakeThreeBytes() throws {
        var (quantizer, pcm) = (Quantizer(), PCMBuffer())
        quantizer.store(Signal(samples: [0x123456p-23, -0x1p-23]).pcm, as: .int24, dithers: false, into: &pcm)
        var layout = ALSALayout(try #require(ALSALayout.encodings(for: .int24).first { $0.size == 3 }))
        _ = layout.withBytes(of: pcm, frames: 0..<1) {
            #expect(Array(UnsafeRawBufferPointer(start: $0, count: 6)) == [0x56, 0x34, 0x12, 0xFF, 0xFF, 0xFF])
            return 1
        }
    }

    @Test func deviceIsReopenedOnlyForANewFormat() async throws {
        let card = SimulatedCard()
        let rates = [44100, 44100, 48000, 48000]
        rig.player.setOutputs([card.output])
        try await rig.play(rates.enumerated().map { try rig.track(UInt64($0), .sweep(frames: 2000, rate: $1)) })
        #expect(card.openings == 2)
        #expect(card.written.frames == 8000)
    }

    @Test func nullOutputNeverRunsAheadOfTheClock() async throws {
        let track = try rig.track(1, .sweep(frames: 44100))
        rig.player.setOutputs([try Output("null")])
        let start = ContinuousClock.now
        try await rig.play([track])
        #expect(start.duration(to: .now) > .milliseconds(990))
    }

    @Test func pipeWhoseCommandEndsFails() async throws {
        rig.player.setOutputs([try Output("pipe", ["command": "true"])])
        rig.player.play(try rig.track(1, .sweep(frames: 44100)), from: .zero, paused: false)
        let message = "Failed to play on \"out\" (pipe); The command has ended, or closed its input"
        #expect(await rig.nextEvent() == .outputFailed(1, message: message))
    }

    @Test func seekInAFullPipeKeepsFramesWhole() async throws {
        let steady = Signal(frames: 60000, rate: 44100, channels: 3) { Double($1 + 1) / 4 }
        let track = try rig.track(1, steady, "wav")
        rig.player.setOutputs([try rig.pipe(isGated: true)])
        rig.player.play(track, from: .zero, paused: false)
        try await until { rig.player.progress?.elapsed ?? .zero > .milliseconds(200) }
        rig.player.play(Track(2, track.source), from: .seconds(1), paused: false)
        try rig.openGate()
        try await rig.finish(Track(2, track.source))
        let sound = try await rig.captured(as: AudioFormat(rate: 44100, sample: .int16, channels: 3))
        #expect(sound == steady[..<sound.frames])
    }

    @Test(arguments: [
        ("pipe", [:], "rondo.conf:5: output \"out\" has no command"),
        ("null", ["format": "48000:16"], "rondo.conf:7: format cannot be \"48000:16\"; use rate:bits:channels"),
        ("null", ["format": "*:dsd:2"], "rondo.conf:7: format cannot be"),
        ("null", ["mixer_type": "loud"], "rondo.conf:7: mixer_type cannot be \"loud\"; use one of"),
        ("recorder", [:], "rondo.conf:5: output \"out\" has no path"),
        ("recorder", ["path": "a", "format_path": "b"], "rondo.conf:7: path cannot be \"a\"; use either"),
        ("shout", ["host": "a", "mount": "/b"], "rondo.conf:5: output \"out\" has no password"),
        (
            "shout", ["host": "a", "password": "b", "protocol": "shoutcast"],
            "rondo.conf:5: output \"out\" has an encoder"
        ),
        ("jack", ["source_ports": "a, ,b"], "rondo.conf:7: source_ports cannot be"),
        ("alsa", ["buffer_time": "1s"], "rondo.conf:7: buffer_time cannot be"),
    ])
    func wrongSettingsNameTheirCause(type: String, parameters: [String: String], message: String) {
        #expect { try Output(type, parameters) } throws: { "\($0)".hasPrefix(message) }
    }

    @Test func mixersAndAttributes() throws {
        #expect(try !Output("oss", ["device": "x"]).isSupported)
        #expect(try Output("null", ["mixer_type": "none"]).volume == nil)
        #expect(throws: AudioError.self) { try Output("null").setAttribute("a", to: "b") }
        let alsa = try Output("ALSA", ["mixer_control": "PCM", "mixer_type": "software"])
        #expect(alsa.volume == 100)
        #expect(
            try alsa.checkedValue(" 48000:*:2  352800:dsd:*=dop", ofAttribute: "allowed_formats")
                == "48000:*:2 dsd64:*=dop")
        #expect(throws: AudioError.self) { try alsa.setAttribute("allowed_formats", to: "loud") }
        #expect(alsa.configuredAttributes.map(\.value) == ["", "0"])
    }
}
