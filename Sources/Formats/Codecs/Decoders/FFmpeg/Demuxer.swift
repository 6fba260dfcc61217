import CFFmpeg
import Model

/// A file or stream that libavformat has opened, and its audio track.
final class Demuxer {
    enum Input {
        case file(InputFile)
        /// Without the name of a demuxer, FFmpeg probes.
        case stream(HTTPConnection, demuxer: String?)
    }

    /// Only formats that hold their own audio. Lists such as HLS and concat would open other files.
    private static let formats = """
        aac,ac3,aiff,amr,ape,asf,au,caf,dsf,dts,dtshd,eac3,flac,flv,iff,loas,matroska,mlp,mov,mp3,mpc,mpc8,mpegts,\
        ogg,oma,shn,tak,truehd,tta,w64,wav,wv
        """
    private static let streamOptions = [
        // The default is five seconds of audio, which a live stream takes five seconds to send.
        "analyzeduration": "500000",
        // Both would have the demuxer reach into FFmpeg's own HTTP client, which is not the one in use.
        "http_persistent": "0", "http_multiple": "0",
        // `HLSFetcher` says when to give up. The demuxer would take a list that is a little late for one that has ended.
        "max_reload": "1000000", "m3u8_hold_counters": "1000000",
        // The rules about suffixes protect local files, which no stream can reach.
        "extension_picky": "0", "allowed_extensions": "ALL", "allowed_segment_extensions": "ALL",
    ]

    let av: FFmpegFunctions
    let input: Input
    private var context: UnsafeMutablePointer<AVFormatContext>!
    private var fileAccess: UnsafeMutablePointer<AVIOContext>?
    private(set) var stream: UnsafeMutablePointer<AVStream>!
    private(set) var codec: UnsafePointer<AVCodec>?
    /// The packet that `readPacket` read last.
    private(set) var packet: UnsafeMutablePointer<AVPacket>!
    /// The tags of the song that an Ogg stream is at.
    private var inBandComments: [(name: Text, value: Text)]?
    /// Callbacks cannot throw.
    private var connectionFailure: (any Error)?
    private var fetcher: HLSFetcher?

    init(_ input: Input, ignoresEditList: Bool = false) throws {
        av = try FFmpeg.functions
        self.input = input
        context = av.avformat_alloc_context()
        packet = av.av_packet_alloc()
        guard context != nil, packet != nil else { throw av.error(-ENOMEM) }

        switch input {
        case .file(let file):
            try connect(file)
            let format = file.container == .adts ? av.av_find_input_format("aac") : nil
            try open(
                "", as: format, options: ["protocol_whitelist": "none", "ignore_editlist": ignoresEditList ? "1" : "0"])
        case .stream(let connection, let name):
            try connect(connection)
            let format = name.flatMap { av.av_find_input_format($0) }
            try open(isHLS ? connection.location.description : "", as: format, options: Self.streamOptions)
        }
        let code = av.avformat_find_stream_info(context, nil)
        if let failure = fetcher?.failure { throw failure }
        try av.check(code)
        var codec: UnsafePointer<AVCodec>?
        let index = av.av_find_best_stream(context, AVMEDIA_TYPE_AUDIO, -1, -1, &codec, 0)
        guard index >= 0 else {
            try checkReads()
            throw fetcher?.lastCause ?? AudioError("There is no audio that FFmpeg can decode")
        }
        self.codec = codec
        stream = streams[Int(index)]
        for other in streams where other != stream { other.pointee.discard = AVDISCARD_ALL }
    }

    deinit {
        av.av_packet_free(&packet)
        av.avformat_close_input(&context)
        av.av_free(fileAccess?.pointee.buffer)
        av.avio_context_free(&fileAccess)
    }

    var file: InputFile? { if case .file(let file) = input { file } else { nil } }
    var isSeekable: Bool { file != nil || isHLS && length != nil }
    private var formatName: String { String(cString: context.pointee.iformat.pointee.name) }
    var isMP4: Bool { formatName.hasPrefix("mov") }
    var connection: HTTPConnection? { if case .stream(let connection, _) = input { connection } else { nil } }
    private var isHLS: Bool { if case .stream(_, "hls") = input { true } else { false } }

    /// The unit of timestamps, in seconds.
    var tick: Double { Double(stream.pointee.time_base.num) / Double(max(1, stream.pointee.time_base.den)) }

    var length: Duration? {
        // For live HLS, FFmpeg takes the size of the list for that of the sound.
        if isHLS, context.pointee.duration_estimation_method == AVFMT_DURATION_FROM_BITRATE { return nil }
        if stream.pointee.duration > 0 { return Duration(songSeconds: Double(stream.pointee.duration) * tick) }
        return context.pointee.duration > 0 ? Duration(songSeconds: Double(context.pointee.duration) / 1e6) : nil
    }

    /// The sound before time zero, which an MP4 edit list hides.
    var hiddenSeconds: Double { -Double(av.avformat_index_get_entry(stream, 0)?.pointee.timestamp ?? 0) * tick }

    /// Whether `length` comes from the bit rate, or may be that of a video track.
    var isLengthGuessed: Bool {
        let tracks = streams.count { $0.pointee.disposition & AV_DISPOSITION_ATTACHED_PIC == 0 }
        return context.pointee.duration_estimation_method == AVFMT_DURATION_FROM_BITRATE || (tracks > 1 && !isMP4)
    }

    var kilobitsPerSecond: Int {
        let own = stream.pointee.codecpar.pointee.bit_rate
        return Int(max(0, own > 0 ? own : context.pointee.bit_rate) / 1000)
    }

    var metadata: [(name: Text, value: Text)] {
        let own = inBandComments ?? av.pairs(in: context.pointee.metadata) + av.pairs(in: stream.pointee.metadata)
        return own + (connection?.icyMetadata ?? [])
    }

    var chapters: [Chapter] {
        let all = UnsafeBufferPointer(start: context.pointee.chapters, count: Int(context.pointee.nb_chapters))
        return all.compactMap { $0?.pointee }.compactMap { chapter in
            let seconds = Double(chapter.start) * Double(chapter.time_base.num) / Double(chapter.time_base.den)
            let title = av.pairs(in: chapter.metadata).first { $0.name.lowercasedASCII == "title" }?.value
            return Duration(songSeconds: seconds).map { Chapter(title: title ?? "", start: $0) }
        }.sorted { $0.start < $1.start }
    }

    /// The front cover, or else the first picture.
    var picture: Picture? {
        let pictures = streams.map(\.pointee).filter { $0.disposition & AV_DISPOSITION_ATTACHED_PIC != 0 }
        let front = pictures.first { av.pairs(in: $0.metadata).contains { $0.value == "Cover (front)" } }
        guard let chosen = front ?? pictures.first, chosen.attached_pic.size > 0 else { return nil }
        let types: [AVCodecID.RawValue: Text] = [
            AV_CODEC_ID_MJPEG.rawValue: "image/jpeg", AV_CODEC_ID_PNG.rawValue: "image/png",
            AV_CODEC_ID_GIF.rawValue: "image/gif", AV_CODEC_ID_WEBP.rawValue: "image/webp",
        ]
        let data = UnsafeBufferPointer(start: chosen.attached_pic.data, count: Int(chosen.attached_pic.size))
        return Picture(mimeType: types[chosen.codecpar.pointee.codec_id.rawValue], data: Array(data))
    }

    /// Returns false at the end.
    func readPacket() throws -> Bool {
        repeat {
            av.av_packet_unref(packet)
            let code = av.av_read_frame(context, packet)
            guard code < 0 else { continue }
            try checkReads()
            // Some demuxers take a file's trailing tags for an error. A real loss shows in the length.
            if code == rondo_av_end_of_file || file != nil { return false }
            throw fetcher?.lastCause ?? (code == rondo_av_invalid_data ? AudioError.noSound : av.error(code))
        } while packet.pointee.stream_index != stream.pointee.index
        if connection != nil, formatName == "ogg", let comments = takeOggComments() { inBandComments = comments }
        return true
    }

    /// Moves to a packet at or before that time, if the container can.
    func seek(toSeconds seconds: Double) -> Bool {
        guard isSeekable, let timestamp = Int64(exactly: (seconds / tick).rounded(.down)) else { return false }
        return av.av_seek_frame(context, stream.pointee.index, timestamp, AVSEEK_FLAG_BACKWARD) >= 0
    }

    /// Demuxers report a failed read as the end.
    private func checkReads() throws {
        try file?.checkReads()
        if let failure = connectionFailure ?? fetcher?.failure { throw failure }
    }

    private var streams: [UnsafeMutablePointer<AVStream>] {
        UnsafeBufferPointer(start: context.pointee.streams, count: Int(context.pointee.nb_streams)).compactMap { $0 }
    }

    private func open(_ address: String, as format: UnsafePointer<AVInputFormat>?, options: [String: String]) throws {
        var dictionary: OpaquePointer?
        defer { av.av_dict_free(&dictionary) }
        for (name, value) in options { try av.check(av.av_dict_set(&dictionary, name, value, 0)) }
        try av.check(av.av_dict_set(&dictionary, "format_whitelist", Self.formats + (isHLS ? ",hls" : ""), 0))
        // Callbacks read this object's properties meanwhile.
        var opened: UnsafeMutablePointer<AVFormatContext>? = context
        let code = av.avformat_open_input(&opened, address, format, &dictionary)
        context = opened
        try checkReads()
        if code < 0, let cause = fetcher?.lastCause { throw cause }
        if code == rondo_av_invalid_data || code == -EINVAL { throw AudioError("Not a known audio format") }
        try av.check(code)
    }

    private func connect(_ file: InputFile) throws {
        // These have no tags but ID3v2. Other demuxers count their offsets from the container's first byte.
        if [nil, .mpeg, .adts, .trueAudio].contains(file.container) { file.includeLeadingTags() }
        _ = file.seek(0, whence: SEEK_SET)
        try connect(
            file.handle,
            read: { handle, bytes, size in
                let count = InputFile.from(handle).read(into: bytes, count: Int(size))
                return count > 0 ? Int32(count) : rondo_av_end_of_file
            },
            seek: { handle, offset, whence in
                let file = InputFile.from(handle)
                return Int64(whence == AVSEEK_SIZE ? file.size : file.seek(Int(offset), whence: whence & ~AVSEEK_FORCE))
            })
    }

    private func connect(_ connection: HTTPConnection) throws {
        try connection.rewind()
        // No demuxer may open anything by itself.
        context.pointee.io_open = { _, _, _, _, _ in -EPERM }
        if isHLS { fetcher = try HLSFetcher(for: context, beginningWith: connection) }
        try connect(
            Unmanaged.passUnretained(self).toOpaque(),
            read: { Demuxer.from($0).receive(into: $1, count: $2) },
            seek: { handle, _, whence in whence == AVSEEK_SIZE ? Int64(Demuxer.from(handle).connection?.size ?? -1) : -1
            })
        fileAccess?.pointee.seekable = 0
    }

    private static func from(_ handle: UnsafeMutableRawPointer?) -> Demuxer {
        Unmanaged.fromOpaque(handle!).takeUnretainedValue()
    }

    private func receive(into bytes: UnsafeMutablePointer<UInt8>?, count: Int32) -> Int32 {
        guard let connection, let bytes, connectionFailure == nil else { return rondo_av_end_of_file }
        do {
            let received = try connection.read(into: bytes, count: Int(count))
            if received > 0 { return Int32(received) }
        } catch {
            connectionFailure = error
        }
        return rondo_av_end_of_file
    }

    private func connect(
        _ handle: UnsafeMutableRawPointer,
        read: @convention(c) (UnsafeMutableRawPointer?, UnsafeMutablePointer<UInt8>?, Int32) -> Int32,
        seek: @convention(c) (UnsafeMutableRawPointer?, Int64, Int32) -> Int64
    ) throws {
        let size = 1 << 15
        guard let buffer = av.av_malloc(size) else { throw av.error(-ENOMEM) }
        fileAccess = av.avio_alloc_context(
            buffer.assumingMemoryBound(to: UInt8.self), Int32(size), 0, handle, read, nil, seek)
        guard fileAccess != nil else { throw av.error(-ENOMEM) }
        context.pointee.pb = fileAccess
    }
}
