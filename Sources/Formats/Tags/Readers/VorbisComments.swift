import Model

/// Bytes that are read in order.
protocol ByteSequenceReader {
    /// Returns fewer at the end.
    mutating func take(_ count: Int) -> ArraySlice<UInt8>
    mutating func skip(_ count: Int)
}

extension ArraySlice<UInt8>: ByteSequenceReader {
    mutating func take(_ count: Int) -> ArraySlice<UInt8> {
        defer { skip(count) }
        return prefix(count)
    }

    mutating func skip(_ count: Int) { self = dropFirst(count) }
}

/// The tags of FLAC and Ogg files. TagLib would lose their order, and decode every picture among them.
enum VorbisComments {
    /// A comment that is longer is looked at before it is read, since it may be a picture.
    private static let longestPlain = 1024

    static func fields(in block: ArraySlice<UInt8>) -> [Field] {
        var rest = block
        return fields(from: &rest)
    }

    /// Those that come before a damaged one are kept. Pictures are left out.
    static func fields(from reader: inout some ByteSequenceReader) -> [Field] {
        reader.skip(reader.take(4).littleEndian(at: 0, size: 4))
        let count = reader.take(4).littleEndian(at: 0, size: 4)
        var fields: [Field] = []
        fields.reserveCapacity(min(count, 64))
        for _ in 0..<count {
            let sizeField = reader.take(4)
            let size = sizeField.littleEndian(at: 0, size: 4)
            var comment = reader.take(min(size, longestPlain))
            guard sizeField.count == 4 else { break }
            if isPicture(comment.prefix { $0 != UInt8(ascii: "=") }) {
                reader.skip(size - comment.count)
                continue
            }
            if size > comment.count { comment += reader.take(size - comment.count) }
            guard comment.count == size else { break }
            guard let equals = comment.firstIndex(of: UInt8(ascii: "=")) else { continue }
            let name = Array(comment[..<equals])
            let value = Array(comment[(equals + 1)...])
            fields.append(Field(name: Text(repairing: name), value: Text(repairing: value)))
        }
        return fields
    }

    private static let pictureNames: [Text] = ["metadata_block_picture", "coverart"]

    private static func isPicture(_ name: ArraySlice<UInt8>) -> Bool {
        pictureNames.contains {
            $0.bytes.count == name.count && $0.bytes.elementsEqual(name.lazy.map(\.lowercasedASCII))
        }
    }
}
