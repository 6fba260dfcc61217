import Model

extension SettingsBuilder {
    private typealias Rule = @Sendable (inout SettingsBuilder, Setting) throws -> Void

    /// Every current setting of MPD up to 0.25, and rondo's own.
    private static let rules: [String: Rule] = [
        "music_directory": {
            $0.settings.musicFolder = try $1.path(in: $0.folders)
            $0.settings.musicFolderIsRequired = true
        },
        "playlist_directory": { $0.settings.playlistFolder = try $1.path(in: $0.folders) },
        "data_directory": { $0.dataFolder = try $1.path(in: $0.folders) },
        "db_file": { $0.settings.databaseFile = try $1.path(in: $0.folders) },
        "state_file": { $0.settings.stateFile = try $1.path(in: $0.folders) },
        "sticker_file": { $0.settings.stickerFile = try $1.path(in: $0.folders) },
        "pid_file": { $0.settings.pidFile = try $1.path(in: $0.folders) },
        "log_file": {
            let isStandardError = ["syslog", ""].contains($1.value.lowercased())
            $0.settings.logFile = isStandardError ? nil : try $1.path(in: $0.folders)
        },
        "log_level": {
            let levels = ["error", "warning", "notice", "info", "verbose", "default", "secure"]
            $0.settings.isVerbose = try $1.keyword(among: levels) == "verbose"
        },

        "bind_to_address": { $0.addresses.append($1) },
        "port": { $0.port = try $1.port() },
        "web_port": { try $0.setWebPort($1) },
        "https_port": { $0.httpsPort = try $1.number(in: 0...UInt16.max) },
        "tls_certificate": { $0.settings.tlsCertificate = try $1.path(in: $0.folders) },
        "tls_key": { $0.settings.tlsKey = try $1.path(in: $0.folders) },
        "web_hosts": {
            $0.settings.webHosts += $1.value.lowercased().listItems
        },
        "zeroconf_enabled": { $0.settings.announcesItself = try $1.boolean() },
        "zeroconf_name": { $0.settings.announcedName = $1.value },
        "user": { $0.settings.user = $1.value },
        "group": { $0.settings.group = $1.value },
        "password": { try $0.settings.access.addPassword($1) },
        "host_permissions": { try $0.settings.access.addHost($1) },
        "default_permissions": { $0.settings.access.standard = try $1.permissions() },
        "local_permissions": { $0.settings.access.local = try $1.permissions() },

        "auto_update": { $0.settings.updatesAutomatically = try $1.boolean() },
        "follow_inside_symlinks": { $0.settings.followsInsideSymlinks = try $1.boolean() },
        "follow_outside_symlinks": { $0.settings.followsOutsideSymlinks = try $1.boolean() },
        "metadata_to_use": { $0.settings.tags = try $1.tags() },
        "save_absolute_paths_in_playlists": { $0.settings.savesAbsolutePaths = try $1.boolean() },

        "restore_paused": { $0.settings.restoresPaused = try $1.boolean() },
        "mixer_type": { try $0.setDefaultMixer($1) },
        "audio_output_format": { try $0.setDefaultFormat($1) },
        "replaygain": {
            let mode = try $1.keyword(among: ReplayGainMode.allCases.map(\.rawValue))
            $0.settings.replayGain.mode = ReplayGainMode(rawValue: mode) ?? .off
        },
        "replaygain_preamp": { $0.settings.replayGain.preamp = try $1.number(in: -15...15) },
        "replaygain_missing_preamp": { $0.settings.replayGain.missingPreamp = try $1.number(in: -15...15) },
        "replaygain_limit": { $0.settings.replayGain.limitsPeak = try $1.boolean() },
        "analyze": { $0.analyzes = try $1.boolean() },
        "volume_normalization": { $0.normalizesVolume = try $1.boolean() },
        "mixramp_analyzer": { $0.settings.analyzes = try $1.boolean() },

        "connection_timeout": { $0.settings.connectionTimeout = try $1.seconds() },
        "max_connections": { $0.settings.maximumConnections = try $1.count() },
        "max_playlist_length": { $0.settings.maximumQueueLength = try $1.count() },
        "max_command_list_size": { $0.settings.maximumCommandListSize = try $1.count() << 10 },

        "filesystem_charset": {
            if !["utf-8", "utf8"].contains($1.value.lowercased()) {
                $0.ignore($1.name, at: $1.origin, because: "file names are read as UTF-8")
            }
        },
        "inhibit_idle": { $0.settings.inhibitsIdle = try $1.boolean() },
        "auto_update_depth": ignored("auto_update covers every folder"),
        "state_file_interval": ignored("each change is saved at once"),
        "max_output_buffer_size": ignored("replies of any size are streamed"),
        "audio_buffer_size": ignored("rondo sizes its own buffer"),
        "samplerate_converter": ignored("rondo resamples with libsoxr"),
    ]

    private static let obsolete = [
        "buffer_before_play", "gapless_mp3_playback", "id3v1_encoding", "http_proxy_host", "http_proxy_port",
        "http_proxy_user", "http_proxy_password", "despotify_user", "despotify_password", "despotify_high_bitrate",
    ]

    static var settingNames: Set<String> { Set(rules.keys).union(["include", "include_optional"]) }

    mutating func apply(_ setting: Setting) throws(ConfigurationError) {
        if Self.obsolete.contains(setting.name) {
            return ignore(setting.name, at: setting.origin, because: "it is obsolete in MPD too")
        }
        guard let rule = Self.rules[setting.name] else {
            if Self.blockNames.contains(setting.name) { throw setting.error("is a block; write \(setting.name) {") }
            let cure = suggestion(for: setting.name, among: Self.settingNames) ?? "remove it, or move it into its block"
            throw ConfigurationError("unknown setting \"\(setting.name)\"; \(cure)", at: setting.origin)
        }
        do {
            try rule(&self, setting)
        } catch {
            // Swift does not infer the error type of a closure.
            throw error as? ConfigurationError ?? setting.error("\(error)")
        }
    }

    private static func ignored(_ reason: String) -> Rule {
        { $0.ignore($1.name, at: $1.origin, because: reason) }
    }
}
