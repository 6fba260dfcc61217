import CTagLib
import Codecs
import Model
import Platform

/// Chooses, by a file's content, who reads what. Only helper processes may use this.
///
/// Tags come from TagLib, Vorbis comments aside, and from FFmpeg where TagLib finds none. Length and format come from
/// the headers of the common formats, and from a decoder in every case of doubt.
public struct SongFile {
    private let media: MediaFile
    private let file: BufferedFile
    private let container: Container?
    /// Where the container starts, after any ID3v2 tags.
    private let start: Int

    public static func read<Value>(_ media: MediaFile, _ question: (SongFile) -> () throws -> Value) -> Result<
        Value, TagError
    > {
        do {
            let song = try SongFile(media)
            let answer = Result(catching: question(song))
            if let failure = song.file.failure { throw failure }
            return .success(try answer.get())
        } catch let error as SystemError {
            return .failure(TagError(error))
        } catch {
            return .failure(TagError("\(error)"))
        }
    }

    private init(_ media: MediaFile) throws {
        self.media = media
        media.file.expectReads(inOrder: false)
        file = try BufferedFile(media.file)
        guard file.size > 0 else { throw TagError("The file is empty") }
        let found = Container.identify { [file] in Array(file.bytes($0, at: $1)) }
        // As for the decoders, the suffix only helps an MP3 that begins with junk.
        container = found.container ?? (["mp3", "mp2"].contains(media.suffix) ? .mpeg : nil)
        start = found.offset
    }

    public func metadata() throws -> Metadata {
        let ogg = oggHeaders
        var metadata = try tagsAndProperties(ogg)
        let sound = SoundExtent(of: file, container: container, start: ogg?.pastPictures ?? start)
        metadata.soundKey = sound.key(length: metadata.length)
        metadata.bitRate = sound.bitRate(length: metadata.length)
        return metadata
    }

    private func tagsAndProperties(_ oggHeaders: OggHeaders?) throws -> Metadata {
        var choice = TagChoice()
        var properties: StreamProperties?
        if container == .flac {
            let headers = FLACHeaders(file, start: start)
            choice.offer(headers.comments)
            properties = headers.properties
        } else if let headers = oggHeaders {
            choice.offer(headers.comments)
            properties = headers.properties { (try? AudioProbe.isOggChain(media)) ?? true }
        }
        var gapless: Text?
        for source in tagLibSources where !choice.isMade {
            for tag in source.tags() {
                choice.offer(tag.fields)
                gapless = gapless ?? tag.fields.first { $0.isCustom && $0.name == "iTunSMPB" }?.value
            }
        }
        // FFmpeg knows some tags that TagLib does not, such as QuickTime's and AIFF's text chunks.
        if choice.hasOnlyComments, container != .mpeg, !hasVorbisComments { choice.offer((try? ffmpegFields()) ?? []) }

        if container == .mpeg { properties = MP3Headers.properties(of: file, start: start) ?? sampledMP3Properties }
        if container == .mp4 { properties = MP4Headers.properties(of: file, gapless: gapless) }
        if let properties { return choice.metadata(length: properties.length, format: properties.format) }
        media.file.expectReads(inOrder: true)
        let probe = try AudioProbe(media)
        return choice.metadata(length: probe.length, format: probe.format)
    }

    /// As in MPD, ID3 contributes only its custom fields, and FFmpeg names those of the formats that it decodes.
    public func comments() throws -> Comments {
        if container == .flac { return Comments(fields: FLACHeaders(file, start: start).commentsWithCueSheet) }
        if let oggHeaders { return Comments(fields: oggHeaders.comments) }
        guard [.mpeg, .ape, .wavPack, .musepack].contains(container) else {
            return Comments(fields: try ffmpegFields())
        }
        let tags = tagLibSources.flatMap { $0.tags() }
        let custom = tags.first { $0.isID3 && !$0.fields.isEmpty }?.fields.filter(\.isCustom) ?? []
        return Comments(fields: custom + tags.filter { !$0.isID3 }.flatMap(\.fields))
    }

    /// Those with times come first.
    public func lyrics() throws -> [Lyrics] {
        var fields = container == .flac ? FLACHeaders(file, start: start).comments : oggHeaders?.comments ?? []
        fields += tagLibSources.flatMap { $0.tags() }.flatMap(\.fields)
        if container == nil || container == .matroska { fields += try ffmpegFields() }
        var found = try tagLibSources.flatMap { $0.lyricsFrames() }.compactMap { frame in
            try Lyrics(id3Frame: frame) {
                // MPEG 2 has half the rates of MPEG 1, and half as many samples in a frame.
                let rate = try AudioProbe(media).format.rate
                return .seconds(rate < 32000 ? 576 : 1152) / rate
            }
        }
        found += try fields.compactMap { try Lyrics($0) }
        var distinct: [Lyrics] = []
        for lyrics in found.prefix(32) where !distinct.contains(where: { $0.lines == lyrics.lines }) {
            distinct.append(lyrics)
        }
        return distinct.filter(\.isTimed) + distinct.filter { !$0.isTimed }
    }

    /// The front cover or, if no picture is marked as that, the likeliest.
    public func picture() throws -> Picture? {
        media.file.expectReads(inOrder: true)
        var best: TagLibSource.FoundPicture?
        // FLAC's and Ogg's own pictures outrank ID3's.
        for source in hasVorbisComments ? tagLibSources.reversed() : tagLibSources where best?.role != .front {
            guard let found = source.picture() else { continue }
            if best.map({ found.role.rawValue < $0.role.rawValue }) ?? true { best = found }
        }
        if let best { return best.picture }
        return container == nil || container == .matroska ? try AudioProbe.picture(of: media) : nil
    }

    /// Spares reading the whole file to count its frames.
    private var sampledMP3Properties: StreamProperties? {
        guard file.size >= ConstantRateMP3.smallestFile else { return nil }
        return ConstantRateMP3(file, sound: SoundExtent(of: file, container: .mpeg, start: start).range)?.properties
    }

    private var oggHeaders: OggHeaders? {
        container?.isOgg == true ? OggHeaders(file, start: start, container: container) : nil
    }

    /// Any ID3v2 tags, then the container with its own tags.
    private var tagLibSources: [TagLibSource] {
        let id3v2 = ID3v2Locations.offsets(in: file, container: container, start: start)
        var sources = id3v2.map { TagLibSource(file: file, reader: .id3v2, origin: $0) }
        if let reader = container == nil ? .trailers : container?.tagLibReader {
            sources.append(TagLibSource(file: file, reader: reader, origin: start))
        }
        return sources
    }

    private var hasVorbisComments: Bool { container == .flac || container?.isOgg == true }

    private func ffmpegFields() throws -> [Field] {
        try AudioProbe.metadata(of: media).map { Field(name: $0.name, value: $0.value) }
    }
}

extension Container {
    var isOgg: Bool { self == .oggVorbis || self == .oggOpus || self == .oggFLAC || self == .oggSpeex }

    fileprivate var tagLibReader: TagLibReader? {
        switch self {
        case .mpeg: .mpeg
        case .flac: .flac
        case .oggVorbis: .vorbis
        case .oggOpus: .opus
        case .oggFLAC: .oggFlac
        case .oggSpeex: .speex
        case .mp4: .mp4
        case .wav: .wav
        case .aiff: .aiff
        case .wavPack: .wavPack
        case .ape: .ape
        case .asf: .asf
        case .musepack: .musepack
        case .trueAudio, .adts: .trailers
        case .dsf, .dsdiff, .matroska: nil
        }
    }
}
