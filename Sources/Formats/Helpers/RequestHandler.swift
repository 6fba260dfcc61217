import Codecs
import Dispatch
import Model
import Platform
import Tags

/// Carries out the server's requests in a helper process, and holds the track or the rendition that is open.
struct RequestHandler {
    private let replies: ReplySender
    private var track: TrackDecoder?
    private var rendition: (any Rendition)?
    /// Those of the track or the rendition.
    private var files: [File] = []

    init(replies: ReplySender) { self.replies = replies }

    /// Throws only if the server cannot be reached. All else is told to the server.
    mutating func handle(_ request: Request) throws {
        switch request.command {
        case .ask(let question, let edge, let range):
            for input in request.inputs { try answer(question, about: input, edge: edge, range: range) }
        case .startTrack(let range, let offset):
            files += request.files
            try replies.reply {
                if let input = request.inputs.first { track = try TrackDecoder(input) }
                return try required(track).start(range, from: offset)
            }
        case .readChunk:
            try replies.reply { try required(track).nextChunk() }
        case .openRendition(let plan):
            files += request.files
            try replies.reply {
                let input = try required(request.inputs.first)
                rendition = try plan.open(input)
                return RenditionHeader(size: rendition?.size, stamp: try input.media?.file.status().stamp ?? 0)
            }
        case .readBytes(let offset):
            try replies.reply { RenditionBytes(try required(rendition).read(at: offset)) }
        case .close:
            track = nil
            rendition = nil
            closeFilesInBackground()
        }
    }

    private func answer(_ question: Request.Question, about input: AudioInput, edge: Int, range: TimeRange) throws {
        var media: MediaFile { get throws { try required(input.media) } }
        switch question {
        case .metadata: try replies.reply { try SongFile.read(media, SongFile.metadata).get() }
        case .comments: try replies.reply { try SongFile.read(media, SongFile.comments).get() }
        case .picture: try replies.reply { try SongFile.read(media, SongFile.picture).get() }
        case .thumbnail: try replies.reply { try Thumbnail.make(of: media, edge: edge).get() }
        case .fingerprint: try replies.reply { Chromaprint(try Fingerprint.compute(input, range: range)) }
        case .survey: try replies.reply { SoundSurvey(of: try media) }
        case .silence: try replies.reply { try Silence(of: input, range: range) }
        case .lyrics: try replies.reply { LyricsList(all: try SongFile.read(media, SongFile.lyrics).get()) }
        case .chapters: try replies.reply { ChapterList(all: try AudioProbe.chapters(of: media)) }
        case .analysis: try replies.reply { try SoundAnalysis(of: input, range: range) }
        case .playlist: try replies.reply { StreamList(try NetworkSource.playlist(at: required(input.address))) }
        }
    }

    /// Closing a file on a share that hangs may block, and the next song must not wait for that. The descriptors are
    /// closed a moment later, by when this thread has surely let go of them.
    private mutating func closeFilesInBackground() {
        let closing = exchange(&files, with: [])
        if closing.isEmpty { return }
        DispatchQueue(label: "rondo.closing").asyncAfter(deadline: .now() + 0.01) { withExtendedLifetime(closing) {} }
    }
}

private func required<Value>(_ value: Value?) throws -> Value {
    guard let value else { throw TagError("The helper was asked about something that it does not have") }
    return value
}

extension AudioInput {
    fileprivate var media: MediaFile? { if case .file(let media) = self { media } else { nil } }
    var address: SongURI? { if case .stream(let address) = self { address } else { nil } }
}
