import CommandLine
import Platform

/// What the command line asks for.
public enum Invocation: Sendable {
    case serve(Settings)
    case check(Settings)
    case remote(RemoteCommand)
    case backup(BackupCommand)
    /// Write this to standard output, with a line break after it, and exit.
    case print(String)

    public static let version = "0.1.0"

    private static let help = """
        Usage: rondo [OPTION]... [FOLDER | FILE]

        A music server for MPD clients.

          rondo FOLDER   serve that folder
          rondo FILE     read a configuration in mpd.conf syntax
          rondo          read ~/.config/rondo/rondo.conf, else your MPD configuration,
                         else serve your music folder
          rondo check [FOLDER | FILE]
                         check the same, with its folders and outputs, and list the
                         ALSA devices, without serving

        While it runs, "rondo source", "rondo import" and "rondo unimport" add music
        from other folders; see rondo source --help. "rondo backup" and "rondo restore"
        save and bring back queues, playlists and stickers; see rondo backup --help.
        "rondo user" makes passwords for phone apps; see rondo user --help.
        "rondo migrate" moves you in from Apple Music, "rondo scrobble" sends your plays
        to ListenBrainz or Last.fm, and "rondo analyze" measures songs; each has --help.

        Options:
              --listen ADDRESS  "any", an address or a socket path; may be repeated
                                (default: this machine only)
              --port N          the TCP port (default: \(ListenAddress.standardPort))
              --web-port N      the web remote's port, or 0 for none (default:
                                \(ListenAddress.standardWebPort), and none with a configuration file)
              --https-port N    the same over TLS, or 0 for none (default:
                                \(ListenAddress.standardHTTPSPort) if other machines can connect)
              --data FOLDER     where the index, queue and playlists are kept
                                (default: ~/.local/share/rondo)
              --stderr          log to standard error, whatever log_file says
          -v, --verbose         log more
          -h, --help            show this help
          -V, --version         show the version

        rondo stays in the foreground. MPD's --no-daemon and --systemd are accepted.
        """

    /// `arguments` leaves out the program's name.
    public init(arguments: [String], environment: [String: String]) throws(ConfigurationError) {
        let options = try Options(arguments)
        let isRemote = options.operands.first.map(RemoteCommand.names.contains) == true
        let isBackup = options.operands.first.map(BackupCommand.names.contains) == true
        if options.has(.help) {
            self = .print(
                isRemote ? RemoteCommand.help(for: options.operands[0]) : isBackup ? BackupCommand.help : Self.help)
        } else if options.has(.version) {
            self = .print("rondo \(Self.version)")
        } else if isBackup {
            self = .backup(try BackupCommand(options, environment: environment))
        } else if isRemote {
            self = .remote(try RemoteCommand(options, environment: environment))
        } else {
            try options.refuseAll(
                but: Options.Name.allCases.filter { ![.copy, .force, .dryRun, .url].contains($0) }, for: "rondo")
            let isCheck = options.operands.first == "check"
            var builder = try Self.builder(
                from: Array(options.operands.dropFirst(isCheck ? 1 : 0)), environment: environment)
            try builder.apply(options, folders: UserFolders(environment: environment))
            let settings = try builder.finished()
            self = isCheck ? .check(settings) : .serve(settings)
        }
    }

    static func builder(from operands: [String], environment: [String: String]) throws(ConfigurationError)
        -> SettingsBuilder
    {
        let folders = UserFolders(environment: environment)
        guard operands.count <= 1 else {
            throw ConfigurationError("expected one folder or file, not \(operands.count); quote a name with spaces")
        }
        guard let operand = operands.first else {
            guard let file = folders.configurationFiles.first(where: { !$0.isMissing }) else {
                return SettingsBuilder(folders: folders)
            }
            return try SettingsBuilder(file: file, environment: environment)
        }
        guard !operand.isEmpty else { throw ConfigurationError("the argument is empty; name a folder or a file") }

        let path = FilePath(operand).absolute()
        // A folder that is not there may be a disk that will come back, so only the name can tell what was meant.
        let isFile = (try? path.status()).map { $0.kind != .folder } ?? operand.lowercased().hasSuffix("conf")
        if isFile { return try SettingsBuilder(file: path, environment: environment) }
        var builder = SettingsBuilder(folders: folders)
        builder.settings.musicFolder = path
        return builder
    }
}
