import Configuration
import Foundation
import Model
import Platform
import Testing

struct SettingTests {
    let sandbox: Sandbox
    init() throws { sandbox = try Sandbox() }

    @Test func anEmptyFileListensOnLoopbackAndWatchesNothing() throws {
        var expected = Settings(musicFolder: sandbox.path("Music"), dataFolder: sandbox.path(".local/share/rondo"))
        expected.listen = [.loopback(port: 6600)]
        expected.updatesAutomatically = false
        expected.analyzes = false
        expected.musicFolderIsRequired = false
        #expect(try sandbox.read("") == expected)
    }

    @Test func everyHonouredSettingArrivesWithNoNotice() throws {
        sandbox.environment["XDG_RUNTIME_DIR"] = "/run/7"
        let settings = try sandbox.read(
            """
            music_directory "~"
            playlist_directory "$XDG_CONFIG_HOME/lists"
            db_file "$XDG_CACHE_HOME/db"
            state_file "/state"
            sticker_file "/stickers"
            log_file "${HOME}/log"
            pid_file "$XDG_RUNTIME_DIR/pid"
            log_level "verbose"
            bind_to_address "any"
            bind_to_address "$XDG_RUNTIME_DIR/socket"
            port "6601"
            group "audio"
            auto_update "yes"
            follow_inside_symlinks "no"
            follow_outside_symlinks "no"
            restore_paused "yes"
            save_absolute_paths_in_playlists "yes"
            replaygain "album"
            replaygain_preamp "-3.5"
            replaygain_missing_preamp "+2"
            replaygain_limit "no"
            connection_timeout "5"
            max_connections "6"
            max_playlist_length "7"
            max_command_list_size "8"
            analyze "yes"
            zeroconf_enabled "no"
            zeroconf_name "Den"
            filesystem_charset "UTF-8"
            partition {
                name "kitchen"
            }
            """)
        var expected = Settings(musicFolder: FilePath(sandbox.home), dataFolder: sandbox.path(".cache/db.rondo"))
        expected.playlistFolder = sandbox.path(".config/lists")
        (expected.databaseFile, expected.stateFile, expected.stickerFile) = (
            sandbox.path(".cache/db"), "/state", "/stickers"
        )
        (expected.announcesItself, expected.announcedName) = (false, "Den")
        (expected.logFile, expected.pidFile, expected.isVerbose) = (sandbox.path("log"), "/run/7/pid", true)
        (expected.listen, expected.group) = ([.any(port: 6601), .socket("/run/7/socket")], "audio")
        (expected.followsInsideSymlinks, expected.followsOutsideSymlinks) = (false, false)
        (expected.restoresPaused, expected.savesAbsolutePaths) = (true, true)
        (expected.replayGain.mode, expected.replayGain.limitsPeak) = (.album, false)
        (expected.replayGain.preamp, expected.replayGain.missingPreamp) = (-3.5, 2)
        (expected.connectionTimeout, expected.maximumConnections) = (.seconds(5), 6)
        (expected.maximumQueueLength, expected.maximumCommandListSize) = (7, 8192)
        expected.partitions = ["kitchen"]
        #expect(settings == expected)
    }

    @Test func theDataFolderFollowsTheDatabaseUnlessItIsNamed() throws {
        let database = "database {\nplugin \"simple\"\npath \"/var/db\"\n}\n"
        #expect(try sandbox.read(database).dataFolder == "/var/db.rondo")
        #expect(try sandbox.read("data_directory \"/data\"\n" + database).dataFolder == "/data")
    }

    @Test func foldersAreThoseOfTheConfiguredUser() throws {
        let home = FilePath(try #require(NSHomeDirectoryForUser("daemon")))
        sandbox.environment["XDG_DATA_HOME"] = "/someone/else"
        let settings = try sandbox.read("music_directory \"~/music\"\nuser \"daemon\"")
        #expect(settings.user == "daemon")
        #expect(settings.musicFolder == home.appending("music"))
        #expect(settings.dataFolder == home.appending(".local/share/rondo"))
        #expect(try sandbox.read("music_directory \"~daemon\"").musicFolder == home)
    }

    @Test func accessRules() throws {
        let access = try sandbox.read(
            """
            password "a@b c@read,control"
            password "x@admin"
            password "x@read"
            default_permissions ""
            local_permissions "read,player"
            host_permissions "192.168.0.9 read,add"
            host_permissions "::ffff:10.0.0.1 admin"
            host_permissions "::1"
            host_permissions "10.1.0.0/16 read"
            host_permissions "10.2.0.0/255.255.128.0 read"
            host_permissions "[::1]/64 add"
            """
        ).access
        #expect(access.passwords == ["a@b c": [.read, .control, .player], "x": .admin])
        #expect(access.standard == [] && access.local == [.read, .player])
        let ipv6Loopback = [UInt8](repeating: 0, count: 15) + [1]
        #expect(
            access.hosts == [
                .init(Subnet(only: [192, 168, 0, 9]), [.read, .add]), .init(Subnet(only: [10, 0, 0, 1]), .admin),
                .init(Subnet(only: ipv6Loopback), []), .init(Subnet([10, 1, 0, 0], prefix: 16), .read),
                .init(Subnet([10, 2, 0, 0], prefix: 17), .read), .init(Subnet(ipv6Loopback, prefix: 64), .add),
            ])
    }

    @Test(arguments: ["password \"hunter2\"", "password \"a@hunter2\"", "password a hunter2", "password \"hunter2"])
    func aMalformedPasswordIsRefusedWithoutBeingShown(line: String) throws {
        #expect(try !sandbox.refusal(reading: line).contains("hunter2"))
    }

    @Test(arguments: [
        ("none", TagSet()), ("", TagSet()), ("discsubtitle", TagSet(tag: .discSubtitle)),
        ("Artist, title", TagSet(tags: [.artist, .title])), ("+comment", .all),
        ("-genre,date,+comment", TagSet.all.subtracting(TagSet(tags: [.genre, .date]))),
    ])
    func tags(value: String, tags: TagSet) throws {
        #expect(try sandbox.read("metadata_to_use \"\(value)\"").tags == tags)
    }

    @Test func topLevelSettingsFillInWhatAnOutputLeavesOut() throws {
        let outputs = try sandbox.read(
            """
            audio_output {
                type "pipe"
                name "A"
                command "cat > \\"a b\\""
                mixer_type "none"
                enabled "no"
            }
            mixer_type "software"
            audio_output_format "48000:*:2"
            """
        ).outputs
        let output = try #require(outputs.first)
        #expect(output.type == "pipe" && output.name == "A" && !output.isEnabled)
        #expect(
            output.parameters.mapValues(\.value)
                == ["command": "cat > \"a b\"", "mixer_type": "none", "format": "48000:*:2"])
        #expect(output.parameters["format"]?.origin == "\(sandbox.home)/rondo.conf:9")
    }

    @Test(arguments: [
        ("", false), ("analyze yes", true), ("mixramp_analyzer yes", true), ("volume_normalization yes", true),
        ("analyze yes\nmixramp_analyzer no", true), ("analyze no\nvolume_normalization yes", false),
    ])
    func aFileHasSongsAnalysedOnlyIfItAsks(text: String, analyzes: Bool) throws {
        let settings = try sandbox.read(text)
        #expect(settings.analyzes == analyzes && settings.notices.isEmpty)
    }

    @Test(arguments: [
        "audio_buffer_size \"8 MB\"", "buffer_before_play 10%",
        "filesystem_charset ISO-8859-1", "mixer_type software", "input {\nplugin curl\npassword \"me@home\"\n}",
        "database {\nplugin proxy\nhost den\n}", "resampler {\nplugin soxr\nquality high\n}",
    ])
    func whatHasNoEffectGetsOneNotice(text: String) throws {
        let notices = try sandbox.read(text).notices
        #expect(notices.count == 1)
        #expect(notices.allSatisfy { $0.contains("rondo.conf:1: ") && $0.contains(text.prefix { $0 != " " }) })
    }

    @Test(arguments: [
        ("auto_update maybe", #"rondo.conf:1: auto_update must be "yes" or "no", not "maybe""#),
        ("port 0", "a number from 1 to 65535"),
        ("max_command_list_size 0", "a number from 1 to"),
        ("replaygain_preamp nan", "a number from -15.0 to 15.0"),
        ("replaygain loud", "one of off, track, album, auto"),
        ("audio_output_format 44100", "RATE:BITS:CHANNELS"),
        ("metadata_to_use artist,titel", #"did you mean "Title"?"#),
        ("music_directory nfs://den/music", "mount the share"),
        ("music_directory $MUSIC/a", "rondo.conf:1: $MUSIC is neither"),
        ("pid_file $XDG_RUNTIME_DIR/pid", "$XDG_RUNTIME_DIR is not set"),
        ("user no-such-user", #"rondo.conf:1: there is no user "no-such-user""#),
        ("bind_to_address \"10.0.0.1, 10.0.0.2\"", "one address"),
        ("default_permissions read,write", #"unknown permission "write""#),
        ("host_permissions \"10.0.0.0/33 read\"", "an address or subnet"),
        ("host_permissions \"10.0.0.0/ read\"", "an address or subnet"),
        ("host_permissions \"10.0.0.0/255.0.255.0 read\"", "an address or subnet"),
        ("input {\ndefault_permissions read\n}", "rondo.conf:2: default_permissions has no effect inside"),
        ("input {\npassword a@read\n}", "rondo.conf:2: password has no effect inside"),
        ("audio_output {\nname a\n}", "has no type"),
        ("audio_output {\ntype null\nname a\n}\naudio_output {\ntype null\nname a\n}", "belongs to another output"),
        ("partition {\nname \"a b\"\n}", "made of letters"),
        ("database {\npaht /a\n}", #"did you mean "path"?"#),
    ])
    func wrongValuesAreExplained(text: String, message: String) throws {
        #expect(try sandbox.refusal(reading: text).contains(message))
    }
}
