import CFFmpeg
import Glibc
import Model
import Platform

/// Turns PCM into the bytes of one file, which may be endless, with libavcodec and libavformat.
public final class Encoder {
    /// No seek table or tag at the start of an MP3, and Ogg pages of a tenth of a second, so that sound starts soon.
    /// No random serial number, so that the same sound gives the same bytes.
    private static let muxerOptions = [
        "id3v2_version": "0", "write_xing": "0", "page_duration": "100000", "flush_packets": "1", "fflags": "+bitexact",
    ]
    /// A file on disk gets its tags, and its length once that is known.
    private static let fileOptions = ["fflags": "+bitexact"]
    private static let bufferSize = 16384

    private let av: FFmpegFunctions
    private var codec: UnsafeMutablePointer<AVCodecContext>!
    private var muxer: UnsafeMutablePointer<AVFormatContext>!
    private var io: UnsafeMutablePointer<AVIOContext>!
    private var stream: UnsafeMutablePointer<AVStream>!
    private var frame: UnsafeMutablePointer<AVFrame>!
    private var packet: UnsafeMutablePointer<AVPacket>!
    /// Sound that does not fill one of the codec's frames yet.
    private var pending = PCMBuffer()
    private var encodedFrames: Int64 = 0
    private var bytes: [UInt8] = []

    private let file: File?
    /// Callbacks cannot throw.
    private var writeFailure: SystemError?

    /// With a `file`, the bytes go there. The links of an Ogg chain must differ in their `serialNumber`.
    public init(_ encoding: EncoderSettings, tags: [TagValue] = [], serialNumber: Int = 0, file: File? = nil) throws {
        av = try FFmpeg.functions
        self.file = file
        try openCodec(encoding)
        var options = file == nil ? Self.muxerOptions : Self.fileOptions
        options["serial_offset"] = String(serialNumber)
        try openMuxer(named: encoding.names.muxer, tags: tags, options: options)
    }

    deinit {
        av.av_packet_free(&packet)
        av.av_frame_free(&frame)
        av.avcodec_free_context(&codec)
        av.avformat_free_context(muxer)
        av.av_free(io?.pointee.buffer)
        av.avio_context_free(&io)
    }

    /// What has been encoded since the last call, beginning with the header.
    public func takeBytes() -> [UInt8] {
        defer { bytes = [] }
        return bytes
    }

    public func encode(_ pcm: PCMBuffer) throws {
        pending.append(pcm, 0..<pcm.frames)
        if pending.format.sample == .float { pending.limitFloats() }
        let size = Int(frame.pointee.nb_samples)
        var start = 0
        while start + size <= pending.frames {
            try encodeFrame(from: start, count: size)
            start += size
        }
        pending.trim(to: start..<pending.frames)
    }

    /// Encodes what is held back, and ends the file.
    public func finish() throws {
        if !pending.isEmpty { try encodeFrame(from: 0, count: pending.frames) }
        try av.check(av.avcodec_send_frame(codec, nil))
        try writePackets()
        try checkWrite(av.av_write_trailer(muxer))
    }

    private func encodeFrame(from start: Int, count: Int) throws {
        try av.check(av.av_frame_make_writable(frame))
        fillFrame(from: start, count: count)
        frame.pointee.nb_samples = Int32(count)
        frame.pointee.pts = encodedFrames
        try av.check(av.avcodec_send_frame(codec, frame))
        try writePackets()
        encodedFrames += Int64(count)
    }

    private func openCodec(_ encoding: EncoderSettings) throws {
        guard let encoder = av.avcodec_find_encoder_by_name(encoding.names.codec) else {
            throw AudioError("This FFmpeg lacks the encoder \(encoding.names.codec)")
        }
        codec = av.avcodec_alloc_context3(encoder)
        frame = av.av_frame_alloc()
        packet = av.av_packet_alloc()
        guard codec != nil, frame != nil, packet != nil else { throw av.error(-ENOMEM) }
        let format = encoding.format
        codec.pointee.sample_fmt = encoding.sampleLayout
        codec.pointee.sample_rate = Int32(format.rate)
        codec.pointee.time_base = AVRational(num: 1, den: Int32(format.rate))
        if format.sample == .int24 { codec.pointee.bits_per_raw_sample = 24 }
        av.av_channel_layout_default(&codec.pointee.ch_layout, Int32(format.channels))
        guard withDictionary(encoding.options, { av.avcodec_open2(codec, encoder, $0) }) >= 0 else {
            throw AudioError("\(encoding.names.codec) cannot encode \(format) at this bitrate; choose another")
        }

        frame.pointee.format = encoding.sampleLayout.rawValue
        frame.pointee.ch_layout = codec.pointee.ch_layout
        // PCM has no frame size of its own.
        frame.pointee.nb_samples = codec.pointee.frame_size > 0 ? codec.pointee.frame_size : 1024
        try av.check(av.av_frame_get_buffer(frame, 0))
    }

    private func openMuxer(named name: String, tags: [TagValue], options: [String: String]) throws {
        try av.check(av.avformat_alloc_output_context2(&muxer, nil, name, nil))
        stream = av.avformat_new_stream(muxer, nil)
        guard stream != nil, let buffer = av.av_malloc(Self.bufferSize) else { throw av.error(-ENOMEM) }
        io = av.avio_alloc_context(
            buffer.assumingMemoryBound(to: UInt8.self), Int32(Self.bufferSize), 1,
            Unmanaged.passUnretained(self).toOpaque(), nil,
            { context, bytes, count in
                Encoder.from(context).write(UnsafeBufferPointer(start: bytes, count: Int(count))) ? count : -EIO
            },
            nil)
        guard io != nil else { throw av.error(-ENOMEM) }
        if file != nil {
            io.pointee.seek = { context, offset, whence in
                Int64(lseek(Encoder.from(context).file?.descriptor ?? -1, off_t(offset), whence))
            }
            io.pointee.seekable = AVIO_SEEKABLE_NORMAL
        }
        for (tag, values) in Dictionary(grouping: tags, by: \.tag) {
            let name = tag == .albumArtist ? "album_artist" : tag.protocolName.lowercasedASCII.string
            let value = values.map(\.value.string).joined(separator: "; ")
            try av.check(av.av_dict_set(&muxer.pointee.metadata, name, value, 0))
        }
        muxer.pointee.pb = io
        try av.check(av.avcodec_parameters_from_context(stream.pointee.codecpar, codec))
        try checkWrite(withDictionary(options) { av.avformat_write_header(muxer, $0) })
    }

    private static func from(_ handle: UnsafeMutableRawPointer?) -> Encoder {
        Unmanaged.fromOpaque(handle!).takeUnretainedValue()
    }

    private func write(_ encoded: UnsafeBufferPointer<UInt8>) -> Bool {
        guard let file else {
            bytes += encoded
            return true
        }
        do { try file.write(Array(encoded)) } catch { writeFailure = error }
        return writeFailure == nil
    }

    private func checkWrite(_ code: Int32) throws {
        if let writeFailure { throw writeFailure }
        try av.check(code)
    }

    private func fillFrame(from start: Int, count: Int) {
        let channels = pending.format.channels
        let isPlanar = codec.pointee.sample_fmt == AV_SAMPLE_FMT_FLTP

        func copy<Sample>(_ convert: (Sample) -> Sample) {
            pending.withSamples(from: start, as: Sample.self) { source in
                for channel in 0..<channels {
                    let plane = UnsafeMutableRawPointer(frame.pointee.extended_data[isPlanar ? channel : 0]!)
                    let target = plane.assumingMemoryBound(to: Sample.self)
                    for index in 0..<count {
                        let place = index * channels + channel
                        target[isPlanar ? index : place] = convert(source[place])
                    }
                }
            }
        }
        switch pending.format.sample {
        case .int16: copy { (sample: Int16) in sample }
        case .int24: copy { (sample: Int32) in sample &<< 8 }
        default: copy { (sample: Float) in sample }
        }
    }

    private func writePackets() throws {
        while true {
            let code = av.avcodec_receive_packet(codec, packet)
            if code == -EAGAIN || code == rondo_av_end_of_file { return }
            try av.check(code)
            defer { av.av_packet_unref(packet) }
            av.av_packet_rescale_ts(packet, codec.pointee.time_base, stream.pointee.time_base)
            try checkWrite(av.av_write_frame(muxer, packet))
        }
    }

    private func withDictionary(
        _ options: [String: String], _ body: (UnsafeMutablePointer<OpaquePointer?>) -> Int32
    ) -> Int32 {
        var dictionary: OpaquePointer?
        defer { av.av_dict_free(&dictionary) }
        for (name, value) in options { _ = av.av_dict_set(&dictionary, name, value, 0) }
        return body(&dictionary)
    }
}
