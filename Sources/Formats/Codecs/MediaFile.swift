import Model
import Platform

/// An open song or picture. Decoders and tag readers get this in place of a path, and open nothing themselves.
public struct MediaFile: Sendable {
    public let file: File
    /// What follows the last dot of its name, in lower case. It matters only where the content does not tell the format.
    public let suffix: Text
    /// A second file that belongs to the song, such as the corrections of a hybrid WavPack file.
    public let companion: File?
    /// How it is to sound, if it is a tracker module or game music.
    public let synthesis: SynthesizerSettings

    public init(_ file: File, suffix: Text, companion: File? = nil, synthesis: SynthesizerSettings = .init()) {
        self.synthesis = synthesis
        self.file = file
        self.suffix = suffix
        self.companion = companion
    }

    /// For a file of rondo's own. Those of the user are opened by the library, which checks them.
    public init(opening path: FilePath) throws(SystemError) {
        self.init(try File(reading: path), suffix: SongURI(path.text).suffix)
    }

    /// The name of the file that would be the companion of a song with this name.
    public static func companionName(of song: SongURI) -> SongURI? {
        guard song.suffix == "wv" else { return nil }
        return SongURI(song.text + (song.text.hasSuffix("V") ? "C" : "c"))
    }
}

/// What a decoder reads.
public enum AudioInput: Sendable {
    case file(MediaFile)
    /// An http or https address.
    case stream(SongURI)
}
