import CTagLib
import Model

/// A part of a file, and the reader with which TagLib is to parse it. What TagLib rejects holds nothing.
struct TagLibSource {
    struct FoundTag {
        let isID3: Bool
        var fields: [Field] = []
    }

    struct FoundPicture {
        let role: TagLibPictureRole
        let picture: Picture
    }

    let file: BufferedFile
    let reader: TagLibReader
    /// The offset that TagLib sees as the start of the file.
    var origin = 0

    /// The most trusted first.
    func tags() -> [FoundTag] {
        let findings = Findings(self, hiding: reader == .mp4 ? MP4Headers.pictureBytes(in: file) : nil)
        rondo_taglib_read_tags(reader, findings.client)
        return findings.tags
    }

    /// As `rondo_taglib_read_lyrics` reports them.
    func lyricsFrames() -> [[Field]] {
        let findings = Findings(self)
        rondo_taglib_read_lyrics(reader, findings.client)
        return findings.tags.map(\.fields)
    }

    /// The best one for a cover.
    func picture() -> FoundPicture? {
        let findings = Findings(self)
        rondo_taglib_read_picture(reader, findings.client)
        return findings.picture
    }
}

/// Serves TagLib's reads, and copies what it finds.
private final class Findings {
    private let source: TagLibSource
    private(set) var tags: [TagLibSource.FoundTag] = []
    private(set) var picture: TagLibSource.FoundPicture?

    /// A part of the file that TagLib is shown as zeros, since it would read it for nothing.
    private let hidden: Range<Int>?

    init(_ source: TagLibSource, hiding hidden: Range<Int>? = nil) {
        self.source = source
        self.hidden = hidden
    }

    /// Returns how many bytes it has filled.
    private func read(into buffer: UnsafeMutableRawBufferPointer, at position: Int) -> Int {
        let start = source.origin + position
        func copy(_ part: Range<Int>) -> Int {
            source.file.bytes(part.count, at: part.lowerBound).withUnsafeBytes { bytes in
                UnsafeMutableRawBufferPointer(rebasing: buffer[(part.lowerBound - start)...]).copyMemory(from: bytes)
                return bytes.count
            }
        }
        let wanted = start..<start + buffer.count
        guard let blank = hidden?.clamped(to: wanted), !blank.isEmpty else { return copy(wanted) }
        buffer.initializeMemory(as: UInt8.self, repeating: 0)
        return copy(start..<blank.lowerBound) + blank.count + copy(blank.upperBound..<wanted.upperBound)
    }

    var client: TagLibClient {
        TagLibClient(
            context: Unmanaged.passUnretained(self).toOpaque(), size: max(0, source.file.size - source.origin),
            read: { context, offset, buffer, size in
                Findings.from(context).read(into: UnsafeMutableRawBufferPointer(start: buffer, count: size), at: offset)
            },
            beginTag: { context, isID3 in Findings.from(context).tags.append(.init(isID3: isID3)) },
            field: { context, name, value, isCustom in
                let findings = Findings.from(context)
                let field = Field(name: name.text, value: value.text, isCustom: isCustom)
                findings.tags[findings.tags.count - 1].fields.append(field)
            },
            picture: { context, role, mimeType, data in
                guard var picture = Picture(declaredType: mimeType.text, data: data.copy) else { return }
                picture.mayBeFrontCover = role == .front || role == .unmarked
                Findings.from(context).picture = .init(role: role, picture: picture)
            })
    }

    private static func from(_ context: UnsafeMutableRawPointer) -> Findings {
        Unmanaged.fromOpaque(context).takeUnretainedValue()
    }
}

extension TagLibBytes {
    fileprivate var copy: [UInt8] { Array(UnsafeRawBufferPointer(start: start, count: size)) }
    fileprivate var text: Text { Text(repairing: copy) }
}
