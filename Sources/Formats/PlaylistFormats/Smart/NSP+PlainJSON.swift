import JSONText
import Model

extension NSP {
    /// The same rules on one line and without comments, as any JSON parser takes them.
    public static func plainJSON(of bytes: [UInt8]) throws(PlaylistFormatError) -> Text {
        Text(bytes: try document(in: bytes).bytes)
    }

    static func document(in bytes: [UInt8]) throws(PlaylistFormatError) -> JSON {
        let text = try Line.all(in: bytes).map(\.bytes).joined(separator: "\n".utf8)
        do { return try JSON(parsing: ArraySlice(text)) } catch { throw PlaylistFormatError(error.description) }
    }
}
