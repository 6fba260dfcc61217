import Configuration
import Model
import Testing

/// Lines that MPD starts with, though it has no use for them or spells them differently today.
struct OlderFileTests {
    let sandbox: Sandbox
    init() throws { sandbox = try Sandbox() }

    private static func output(_ lines: String = "", type: String = "alsa") -> String {
        "audio_output {\ntype \(type)\nname Out\n\(lines)\n}\n"
    }

    @Test(arguments: [
        (output("mixer_type disabled"), ["mixer_type": "none"]),
        (output() + "mixer_type Disabled", ["mixer_type": "none"]),
        (output("mixer_enabled no"), ["mixer_type": "none"]),
        (output("format 96000:24_3:2"), ["format": "96000:24:2"]),
        (output() + "audio_output_format *:24_3:*", ["format": "*:24:*"]),
        (output("allowed_formats \"*:24_3:2 dsd64:*=dop\""), ["allowed_formats": "*:24:2 dsd64:*=dop"]),
        (output("format dsd64:2"), [:]),
        (output() + "audio_output_format 352800:dsd:2", [:]),
        (output("sink \"\"", type: "pulse"), [:]),
        (output("encoder twolame", type: "httpd"), ["encoder": "lame"]),
    ])
    func anOutputGetsTodaysSpellingAndOneNotice(text: String, parameters: [String: String]) throws {
        let settings = try sandbox.read(text)
        #expect(settings.outputs.first?.parameters.mapValues(\.value) == parameters)
        #expect(settings.notices.count == 1)
    }

    @Test func aStreamsAddressMayHoldItsPort() throws {
        let settings = try sandbox.read(Self.output("bind_to_address [::1]:8001\nport 8000", type: "httpd"))
        #expect(settings.outputs.first?.parameters.mapValues(\.value) == ["bind_to_address": "::1", "port": "8001"])
    }

    @Test(arguments: [
        ("database {\npath /db\nhost den\n}", "rondo.conf:3: host is ignored"),
        ("database {\npath /db\ncompres no\n}", #"did you mean "compress"?"#),
        ("partition {\nname den\noutput Out\n}", "rondo.conf:3: output is ignored"),
        ("playlist_plugin {\nname soundcloud\napikey x\n}", #"block "soundcloud" is ignored"#),
        ("decoder {\nplugin gme\nenabled no\n}", "enabled is ignored"),
    ])
    func anUnusedLineGetsOneNotice(text: String, notice: String) throws {
        let notices = try sandbox.read(text).notices
        #expect(notices.count == 1)
        #expect(notices.first?.contains(notice) == true)
    }

    @Test func anEmptyLogFileIsStandardError() throws {
        #expect(try sandbox.read("log_file /log\nlog_file \"\"").logFile == nil)
    }

    @Test func hugeLimitsAreCapped() throws {
        let settings = try sandbox.read("max_command_list_size 9223372036854775807\nconnection_timeout 1e30")
        #expect(settings.maximumCommandListSize == Int(Int32.max) << 10)
        #expect(settings.connectionTimeout == .seconds(Int32.max))
    }

    @Test func cueSheetsObeyTheirPlugin() throws {
        #expect(try !sandbox.read("playlist_plugin {\nname cue\nenabled false\n}").cueSheets.isEnabled)
        #expect(try !sandbox.read("playlist_plugin {\nname cue\nas_directory no\n}").cueSheets.listsTracks)
        #expect(try !sandbox.read("database {\npath /db\nhide_playlist_targets no\n}").cueSheets.hidesImages)
        #expect(try sandbox.read("playlist_plugin {\nname m3u\nenabled no\n}").cueSheets == CueSheetSettings())
    }
}
