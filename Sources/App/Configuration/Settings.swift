import Model
import Platform

/// What the command line and the configuration file ask of the server. Paths are absolute, with no trailing slash.
public struct Settings: Equatable, Sendable {
    public var musicFolder: FilePath
    /// Whether the start fails when the folder is missing and the library is empty.
    public var musicFolderIsRequired = true
    /// The folders of the `source` blocks, by name.
    public var sources: [Text: FilePath] = [:]
    public var dataFolder: FilePath
    public var playlistFolder: FilePath?
    /// Nil for standard error.
    public var logFile: FilePath?
    public var pidFile: FilePath?
    /// MPD's own files, which are read once and never written.
    public var databaseFile: FilePath?
    public var stateFile: FilePath?
    public var stickerFile: FilePath?

    public var listen: [ListenAddress] = []
    /// Where it would listen but for `--listen` or `--port`, and so where an MPD on the same file does.
    public var overruledListen: [ListenAddress] = []
    /// Empty for no web remote.
    public var webListen: [ListenAddress] = []
    /// Whether the start fails when the web port is taken, which it does only for one that was asked for.
    public var webIsRequired = false
    /// Where the same is served over TLS.
    public var httpsListen: [ListenAddress] = []
    /// As `webIsRequired`.
    public var httpsIsRequired = false
    /// Without them, rondo makes its own.
    public var tlsCertificate: FilePath?
    public var tlsKey: FilePath?
    /// Names for this machine besides its own, in lower case.
    public var webHosts: [String] = []
    public var announcesItself = true
    /// `%h` stands for the machine's name.
    public var announcedName = "rondo @ %h"
    public var user: String?
    public var group: String?
    public var access = AccessRules()
    public var isVerbose = false

    public var updatesAutomatically = true
    /// Whether songs on local disks are analysed without being asked for.
    public var analyzes = true
    public var followsInsideSymlinks = true
    public var followsOutsideSymlinks = true
    public var tags = TagSet.standard
    public var cueSheets = CueSheetSettings()

    /// Empty for the default output.
    public var outputs: [OutputSettings] = []
    /// The partitions besides `default`.
    public var partitions: [Text] = []
    public var replayGain = ReplayGainSettings()
    public var restoresPaused = false
    /// Whether the machine is kept from sleeping by itself while a room plays.
    public var inhibitsIdle = false
    public var synthesis = SynthesizerSettings()
    public var savesAbsolutePaths = false

    public var connectionTimeout = Duration.seconds(60)
    public var maximumConnections = 1024
    public var maximumQueueLength = 2_000_000
    /// In bytes.
    public var maximumCommandListSize = 64 << 20

    /// A line for the log about each of MPD's settings that has no effect here.
    public var notices: [String] = []

    public init(musicFolder: FilePath, dataFolder: FilePath) {
        self.musicFolder = musicFolder
        self.dataFolder = dataFolder
    }
}
