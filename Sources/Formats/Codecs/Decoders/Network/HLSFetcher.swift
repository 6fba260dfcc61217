import CFFmpeg
import Glibc
import Model
import Platform
import PlaylistFormats

/// Fetches the lists, keys and pieces that FFmpeg's HLS demuxer asks for. Left to itself, the demuxer would ask as fast as
/// a server answers, drop cookies, and skip pieces without a word.
final class HLSFetcher {
    private static let shortestReload = Duration.milliseconds(500)
    /// The standard allows one. Some stations put another in front, to choose a server.
    private static let mostMasters = 4
    private static let mostFailuresInARow = 10
    private static let onlyLists = UnplayableStream("The stream's lists name only further lists")
    private static let encryptionPrefix: Text = "crypto+"

    /// Why the demuxer has been interrupted. Callbacks cannot throw.
    private(set) var failure: (any Error)?
    /// Why the last request has failed, if it has. The demuxer's own errors do not tell.
    private(set) var lastCause: (any Error)?

    private let av: FFmpegFunctions
    private let session: StreamSession
    /// The addresses that are known to be lists, and when each was fetched last.
    private var lists: [SongURI: ContinuousClock.Instant?] = [:]
    /// The number of the first piece in each live list, when it was fetched last.
    private var firstPieces: [SongURI: Int] = [:]
    private var masters: [SongURI] = []
    private var failuresInARow = 0

    /// The context must be closed before the last reference to this goes.
    init(for context: UnsafeMutablePointer<AVFormatContext>, beginningWith list: HTTPConnection) throws {
        av = try FFmpeg.functions
        session = list.session
        try study(list, askedAs: list.location)
        let handle = Unmanaged.passUnretained(self).toOpaque()
        context.pointee.opaque = handle
        // The demuxer asks ten times a second while it waits for a list to grow.
        context.pointee.interrupt_callback = AVIOInterruptCB(
            callback: { HLSFetcher.from($0).mustStop() ? 1 : 0 }, opaque: handle)
        context.pointee.io_open = { context, result, address, _, options in
            guard let result, let address else { return -EINVAL }
            let fetcher = HLSFetcher.from(context?.pointee.opaque)
            result.pointee = fetcher.open(Text(String(cString: address)), options: options?.pointee)
            return result.pointee == nil ? -EIO : 0
        }
        context.pointee.io_close2 = { context, access in
            var av = HLSFetcher.from(context?.pointee.opaque).av
            Unmanaged<HLSResource>.fromOpaque(rondo_resource_close(&av, access)).release()
            return 0
        }
    }

    private static func from(_ handle: UnsafeMutableRawPointer?) -> HLSFetcher {
        Unmanaged.fromOpaque(handle!).takeUnretainedValue()
    }

    private func mustStop() -> Bool {
        guard failure == nil else { return true }
        do { try session.checkWait() } catch {
            // Connecting again to a list that has stopped growing would only play its last pieces once more.
            failure = lastCause ?? UnplayableStream("The stream's list gains no new sound")
        }
        return failure != nil
    }

    private func open(_ name: Text, options: OpaquePointer?) -> UnsafeMutablePointer<AVIOContext>? {
        guard failure == nil else { return nil }
        let isEncrypted = name.hasPrefix(Self.encryptionPrefix)
        let address = SongURI(isEncrypted ? Text(bytes: name.bytes[Self.encryptionPrefix.bytes.count...]) : name)
        let settings = Dictionary(av.pairs(in: options).map { ($0.name, $0.value.string) }) { first, _ in first }
        do {
            let connection = try connect(to: address, settings: settings)
            let cipher = try isEncrypted ? HLSCipher(key: settings["key"], vector: settings["iv"]) : nil
            let resource = HLSResource(connection, cipher: cipher) { [unowned self] in noteFailure($0, of: address) }
            let access = try resource.open(av)
            // Newer demuxers refuse a second master list, and do not say so.
            lastCause = masters.contains(address) ? Self.onlyLists : nil
            if lists[address] == nil { failuresInARow = 0 }
            return access
        } catch {
            noteFailure(error, of: address)
            return nil
        }
    }

    private func connect(to address: SongURI, settings: [Text: String]) throws -> HTTPConnection {
        guard !masters.contains(address) else { throw UnplayableStream("The stream's list names itself") }
        if let last = lists[address].flatMap(\.self) {
            while ContinuousClock.now < last + Self.shortestReload, !mustStop() { usleep(100_000) }
        }
        let offset = max(0, settings["offset"].flatMap { Int($0) } ?? 0)
        let end = settings["end_offset"].flatMap { Int($0) }.flatMap { $0 > offset ? $0 : nil }
        let connection = try HTTPConnection(address, from: offset, to: end, in: session)
        if try lists[address] != nil || connection.peek(7).starts(with: "#EXTM3U".utf8) {
            try study(connection, askedAs: address)
        }
        // A server may ignore the range.
        while connection.position < offset, try !connection.read(atMost: offset - connection.position).isEmpty {}
        return connection
    }

    private func study(_ connection: HTTPConnection, askedAs address: SongURI) throws {
        let list = HLSList(try connection.peekList(), at: connection.location)
        lists[address] = .now
        session.allowance.expectPieces(ofSeconds: list.targetSeconds)
        // A station that has started anew counts from the beginning. The demuxer would wait for the old numbers.
        if let earlier = firstPieces.updateValue(list.pieces.lowerBound, forKey: address),
            list.pieces.upperBound <= earlier,
            !list.pieces.isEmpty
        {
            failure = AudioError.connectionLost
        }
        if list.lists.isEmpty { return }
        masters.append(address)
        guard masters.count <= Self.mostMasters else { throw Self.onlyLists }
        // The demuxer sets memory aside for each before it asks for the first.
        guard Double(list.lists.count) < StreamAllowance.mostRequests else {
            throw UnplayableStream("The stream's list names too many others")
        }
        for named in list.lists where lists[named] == nil { lists[named] = .some(nil) }
    }

    private func noteFailure(_ error: any Error, of address: SongURI) {
        lastCause = error
        failuresInARow += 1
        if error is UnplayableStream || failuresInARow >= Self.mostFailuresInARow {
            failure = failure ?? error
        } else if lists[address] == nil {
            session.noteSkipped(address, after: error)
        }
    }
}
