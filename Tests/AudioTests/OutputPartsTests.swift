import Foundation
import Model
import Platform
import Testing

@testable import Audio
@testable import Codecs

@Suite(.timeLimit(.minutes(2))) struct OutputPartsTests {
    @Test(arguments: [
        ("alsa", ["device": "hw:0,0", "mixer_type": "hardware", "mixer_control": "PCM", "mixer_index": "0"]),
        ("httpd", ["encoder": "vorbis", "bind_to_address": "0.0.0.0", "bitrate": "128", "max_clients": "0"]),
        ("httpd", ["encoder": "flac", "bind_to_address": "[::1]", "always_on": "yes", "tags": "yes"]),
        ("pulse", ["server": "remote_server", "sink": "remote_server_sink", "media_role": "music"]),
        ("pipewire", ["target": "speakers", "remote": "pipewire-0", "dsd": "no"]),
        ("fifo", ["path": "/tmp/mpd.fifo", "format": "44100:16:2", "mixer_type": "hardware"]),
        ("alsa", ["buffer_time": "5000000", "period_time": "0", "driver": "null"]),
        ("httpd", ["encoder": "lame", "bitrate": "320000", "mount": "/live"]),
        ("httpd", ["encoder": "lame", "quality": "-1", "max_clients": "4294967295"]),
        ("httpd", ["encoder": "flac", "compression": "12"]),
        ("shout", ["encoding": "ogg", "host": "a", "mount": "/b", "password": "c", "quality": "5.0", "public": "no"]),
        ("shout", ["encoder": "lame", "host": "a", "password": "c", "protocol": "shoutcast", "tls": "auto"]),
        ("jack", ["ports": "system:playback_1,system:playback_2", "ringbuffer_size": "1024", "autostart": "no"]),
        ("recorder", ["encoder": "vorbis", "path": "/a.ogg", "bitrate": "128", "format": "44100:16:1"]),
        ("snapcast", ["format": "48000:16:2", "zeroconf": "no", "bind_to_address": "0.0.0.0"]),
    ])
    func blocksWrittenForMPDAreAccepted(type: String, parameters: [String: String]) throws {
        #expect(try Output(type, parameters).isSupported)
    }

    @Test(arguments: [
        (["encoder": "aac"], "encoder cannot be \"aac\""), (["port": "80000"], "from 1 to 65535"),
        (["quality": "5", "bitrate": "128"], "either quality or bitrate"), (["quality": "nan"], "from -1 to 10"),
        (["bind_to_address": "localhost:8000"], "with no port"),
    ])
    func wrongStreamSettingsNameTheirCause(parameters: [String: String], message: String) {
        #expect { try Output("httpd", parameters) } throws: { "\($0)".contains(message) }
    }

    @Test func missingPluginNamesItsPackage() {
        let plugin = ALSAEndpoint.Plugin(type: "absent", title: "Absent", package: "absent-alsa")
        #expect { try ALSAEndpoint.plugin(plugin).openPCM(mode: 0) } throws: {
            "\($0)" == "Absent needs its ALSA plugin; install absent-alsa"
        }
    }

    @Test(arguments: [("hw:1,0", "hw:1"), ("plughw:CARD=DAC,DEV=0", "hw:CARD=DAC"), ("pulse:sink", "default")])
    func controlsBelongToTheDevicesCard(device: String, card: String) { #expect(ALSADriver.card(of: device) == card) }

    @Test func decibelControlsFollowTheSoftwareCurve() {
        let scale = VolumeScale(range: -9_999_999...600, isInDecibels: true)
        #expect([0, 0.1, 0.5, 1].map(scale.value) == [-9_999_999, -5400, -1206, 600])
        for scale in [scale, VolumeScale(range: -5100...0, isInDecibels: true)] {
            for percent in 0...100 {
                #expect(Int((scale.level(of: scale.value(at: Double(percent) / 100)) * 100).rounded()) == percent)
            }
        }
    }

    @Test(arguments: UInt64(0)..<10) func pacerKeepsToTheClock(seed: UInt64) {
        var (random, pacer) = (SeededGenerator(seed: seed), Pacer())
        let start = Moment.now + .seconds(10)
        var (now, frames) = (start, 0)
        for step in 0..<5000 {
            now += step == 0 ? .zero : .microseconds(Int.random(in: 0...200_000, using: &random))
            while case let count = pacer.admit(.random(in: 1...8000, using: &random), of: .cd, at: now), count > 0 {
                frames += count
            }
        }
        #expect((0.28...0.31).contains(AudioFormat.cd.seconds(of: frames) - (now - start).seconds))
    }

    @Test func listenerThatFallsBehindSkipsAhead() throws {
        let broadcast = Broadcast(capacity: 1)
        let subscription = try #require(broadcast.join())
        let second = Signal.tones([100], frames: 1000, rate: 1000).pcm
        for number in 1...20 {
            broadcast.setTitle("\(number)")
            broadcast.send(second, 0..<1000)
        }
        var titles: [Text] = []
        while case .sound(let slice) = broadcast.receive(at: subscription, by: .now()) { titles.append(slice.title) }
        #expect(titles == ["16", "17", "18", "19", "20"])
    }

    @Test(arguments: [
        ("%artist% - %title%", "Ann - One"), ("[%album% - ]%TITLE%", "One"),
        ("[%album%|%title%|%artist%].ogg", "One.ogg"),
        ("[%artist% &%title%]", "Ann One"), ("a[%album%&%title%]", "a"), ("[%album%.ogg]", nil), ("a/%album%", nil),
        ("#[100#%#] 5%", "[100%] 5%"), ("%iso8601%]x", "now"), ("[[[%title%", "One"),
    ])
    func aRecordersPatternGivesItsPath(pattern: String, path: String?) {
        let song = SongLabel().updated(byStream: [TagValue(.artist, "Ann"), TagValue(.title, "One")])
        #expect(PathPattern(pattern).path(for: song, time: "now") == path)
    }

    @Test func longTitleIsCutBetweenCharacters() {
        var writer = ICYWriter()
        let title = Text(String(repeating: "é", count: 3000))
        let block = writer.interleave([UInt8](repeating: 1, count: ICYWriter.interval), title: title)[
            ICYWriter.interval...]
        #expect(block.first == 255 && block.count == 1 + 255 * 16)
        #expect(String(validating: block.dropFirst(), as: UTF8.self)?.hasSuffix("é';\0") == true)
    }

    @Test func pipeCommandThatNeverEndsIsKilledWithItsChildren() async throws {
        let studio = try Studio()
        let command = "sleep 200 & echo $! > \(studio.path("child")); wait"
        _ = try PipeDriver(command: command, graceSeconds: 1).open(.cd)
        try await until { (try? studio.read("child"))?.last == 10 }
        let child = String(decoding: try studio.read("child").dropLast(), as: UTF8.self)
        // A process that has ended has no program, whether or not it has been reaped.
        try await until { !FileManager.default.fileExists(atPath: "/proc/\(child)/exe") }
    }
}
