import Model

/// What has to be known of an HLS list to keep its demuxer within bounds.
public struct HLSList: Sendable {
    /// The lists that it names. Only a master list has any.
    public private(set) var lists: [SongURI] = []
    /// How long its longest piece lasts. A live list gains a piece about that often.
    public private(set) var targetSeconds = 0
    private var firstPiece = 0
    private var pieceCount = 0

    /// The numbers of its pieces.
    public var pieces: Range<Int> { firstPiece..<firstPiece + pieceCount }

    public init(_ bytes: [UInt8], at address: SongURI) {
        var namesListNext = false
        for line in bytes.split(whereSeparator: \.isLineBreak).map(\.trimmed) where !line.isEmpty {
            if let number = line.after(keyword: "#ext-x-targetduration:") {
                targetSeconds = number.trimmed.prefix(while: \.isDigit).decimal ?? 0
            } else if let number = line.after(keyword: "#ext-x-media-sequence:") {
                firstPiece = min(number.trimmed.decimal ?? 0, 1 << 62)
            } else if line.after(keyword: "#extinf") != nil {
                pieceCount += 1
            } else if line.after(keyword: "#ext-x-stream-inf") != nil {
                namesListNext = true
            } else if let attributes = line.after(keyword: "#ext-x-media:") {
                let values = attributes.indices.lazy.compactMap { attributes[$0...].after(keyword: "uri=\"") }
                if let value = values.first { addList(value.prefix { $0 != "\"" }, at: address) }
            } else if namesListNext, line.first != UInt8(ascii: "#") {
                namesListNext = false
                addList(line, at: address)
            }
        }
    }

    private mutating func addList(_ reference: ArraySlice<UInt8>, at address: SongURI) {
        lists.append(SongURI(address.resolving(Text(String(decoding: reference, as: UTF8.self)))))
    }
}
