import Model
import Platform

/// Makes `Settings` of a file's lines and the options.
/// What depends on several lines, in any order, waits here for `finished()`.
struct SettingsBuilder {
    var settings: Settings
    let folders: UserFolders
    var dataFolder: FilePath?
    var port = ListenAddress.standardPort
    /// Zero for none.
    var webPort = ListenAddress.standardWebPort
    /// Zero for none, and nil if nothing names one.
    var httpsPort: UInt16?
    /// What `analyze` says. Without it, a configuration file has songs analysed only for a setting that needs that.
    var analyzes: Bool?
    var normalizesVolume = false
    var addresses: [Setting] = []
    /// Top-level settings, by the name of the output parameter that they stand in for.
    var outputDefaults: [String: (settingName: String, parameter: OutputSettings.Parameter)] = [:]
    /// By name.
    var filterBlocks: [String: SettingBlock] = [:]
    /// The `filters` lines, each with the place of its output.
    var filterLines: [(output: Int, line: Setting)] = []

    init(folders: UserFolders) {
        self.folders = folders
        settings = Settings(musicFolder: folders.music, dataFolder: folders.data.appending("rondo"))
    }

    init(file path: FilePath, environment: [String: String]) throws(ConfigurationError) {
        var folders = UserFolders(environment: environment)
        let file = try ConfigurationFile(path, folders: folders)
        if let user = file.last("user") {
            folders = UserFolders(of: try Account(named: user.value, at: user.origin), environment: environment)
        }
        self.init(folders: folders)
        // As in MPD: nothing is updated unasked, and a server with no music folder still plays streams.
        settings.updatesAutomatically = false
        settings.analyzes = false
        settings.musicFolderIsRequired = false
        webPort = 0
        for entry in file.entries {
            switch entry {
            case .setting(let setting): try apply(setting)
            case .block(let block): try apply(block)
            }
        }
    }

    /// Options outrank the file. `folders` are those of the user who typed them.
    mutating func apply(_ options: Options, folders: UserFolders) throws(ConfigurationError) {
        if options.has(.listen) || options.has(.port) { settings.overruledListen = (try? listenAddresses()) ?? [] }
        if options.has(.listen) { addresses = options[.listen] }
        if let option = options[.port].last { port = try option.port() }
        if let option = options[.webPort].last { try setWebPort(option) }
        if let option = options[.httpsPort].last { httpsPort = try option.number(in: 0...UInt16.max) }
        if let option = options[.data].last { dataFolder = try option.path(in: folders) }
        if options.has(.verbose) { settings.isVerbose = true }
        if options.has(.stderr) || options.has(.systemd) { settings.logFile = nil }
    }

    mutating func setWebPort(_ setting: Setting) throws(ConfigurationError) {
        webPort = try setting.number(in: 0...UInt16.max)
        settings.webIsRequired = true
    }

    mutating func ignore(_ subject: String, at origin: String?, because reason: String) {
        note("\(subject) is ignored: \(reason)", at: origin)
    }

    mutating func note(_ message: String, at origin: String?) {
        settings.notices.append(origin.map { "\($0): \(message)" } ?? message)
    }

    consuming func finished() throws(ConfigurationError) -> Settings {
        let besideDatabase = settings.databaseFile?.adding(".rondo")
        settings.dataFolder = dataFolder ?? besideDatabase ?? settings.dataFolder
        settings.analyzes = analyzes ?? (settings.analyzes || normalizesVolume)
        if normalizesVolume, settings.replayGain.mode == .off { settings.replayGain.mode = .track }
        settings.listen = try listenAddresses()
        settings.webListen = webAddresses(port: webPort, isRequired: settings.webIsRequired)
        try finishHTTPS()
        try connectFilters()
        for (name, (settingName, parameter)) in outputDefaults.sorted(by: { $0.key < $1.key }) {
            if settings.outputs.isEmpty {
                ignore(settingName, at: parameter.origin, because: "it applies to audio_output blocks; add one")
            }
            for index in settings.outputs.indices where settings.outputs[index].parameters[name] == nil {
                settings.outputs[index].parameters[name] = parameter
            }
        }
        return settings
    }

    /// Browsers trust loopback without TLS, so the default is only for a page that other machines open.
    private mutating func finishHTTPS() throws(ConfigurationError) {
        guard settings.tlsKey == nil || settings.tlsCertificate != nil else {
            throw ConfigurationError("tls_key needs tls_certificate; name the certificate's file too")
        }
        let isWanted = settings.webListen.contains { !$0.isLoopback } || settings.tlsCertificate != nil
        let port = httpsPort ?? (isWanted ? ListenAddress.standardHTTPSPort : 0)
        settings.httpsIsRequired = httpsPort != nil || settings.tlsCertificate != nil
        settings.httpsListen = webAddresses(port: port, isRequired: settings.httpsIsRequired)
    }

    /// The MPD port's addresses, with another port. Zero is none.
    private func webAddresses(port: UInt16, isRequired: Bool) -> [ListenAddress] {
        guard port != 0 else { return [] }
        let hosts = settings.listen.compactMap { $0.on(port: port) }
        return hosts.isEmpty && isRequired ? [.loopback(port: port)] : hosts
    }

    private func listenAddresses() throws(ConfigurationError) -> [ListenAddress] {
        if addresses.isEmpty {
            let socket = folders.runtime.map { ListenAddress.privateSocketIfFree($0.appending("mpd/socket")) }
            return [.loopback(port: port), socket].compactMap(\.self)
        }
        var seen: Set<ListenAddress> = []
        return try addresses.map { setting throws(ConfigurationError) in
            try ListenAddress(setting, port: port, folders: folders)
        }.filter { seen.insert($0).inserted }
    }
}
