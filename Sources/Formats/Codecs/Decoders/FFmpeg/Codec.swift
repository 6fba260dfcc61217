import CFFmpeg
import Model

/// Turns a demuxer's packets into PCM with libavcodec.
final class Codec {
    let demuxer: Demuxer
    /// The timestamp of the last block, in seconds.
    private(set) var timestamp: Double?
    /// Whether audio went on after a packet that could not be decoded. Junk after the last one does not count.
    private(set) var isDamaged = false
    private(set) var isLastPacketCut = false

    private let av: FFmpegFunctions
    private var context: UnsafeMutablePointer<AVCodecContext>!
    private var frame: UnsafeMutablePointer<AVFrame>!
    private var failuresInARow = 0
    private var isDraining = false
    private let dsdPackets: DSDPackets?

    /// With `keepsDSD`, uncompressed DSD is passed on as it is.
    init(_ input: Demuxer.Input, keepsDSD: Bool) throws {
        demuxer = try Demuxer(input)
        av = demuxer.av
        dsdPackets = keepsDSD ? try DSDPackets(demuxer.stream.pointee.codecpar.pointee) : nil
        context = av.avcodec_alloc_context3(demuxer.codec)
        frame = av.av_frame_alloc()
        guard context != nil, frame != nil else { throw av.error(-ENOMEM) }
        try av.check(av.avcodec_parameters_to_context(context, demuxer.stream.pointee.codecpar))
        context.pointee.pkt_timebase = demuxer.stream.pointee.time_base
        try av.check(av.avcodec_open2(context, demuxer.codec, nil))
    }

    deinit {
        av.av_frame_free(&frame)
        av.avcodec_free_context(&context)
    }

    /// What the header promises, for a file with no samples.
    var declaredFormat: AudioFormat {
        get throws {
            try dsdPackets?.format
                ?? format(context.pointee.sample_fmt, rate: context.pointee.sample_rate, context.pointee.ch_layout)
        }
    }

    var speakers: [Speaker]? {
        let layout = context.pointee.ch_layout
        return layout.order == AV_CHANNEL_ORDER_NATIVE ? Speaker.layout(mask: layout.u.mask) : nil
    }

    var keepsDSD: Bool { dsdPackets != nil }

    var isVorbis: Bool { context.pointee.codec_id == AV_CODEC_ID_VORBIS }

    /// Leaves `block` empty at the end.
    func read(into block: inout PCMBuffer) throws {
        block.removeAll()
        if let dsdPackets { return try read(dsdPackets, into: &block) }
        while block.isEmpty {
            let code = av.avcodec_receive_frame(context, frame)
            if code >= 0 {
                isDamaged = isDamaged || failuresInARow > 0
                failuresInARow = 0
                let ticks = frame.pointee.pts
                timestamp = ticks == rondo_av_no_timestamp ? nil : Double(ticks) * demuxer.tick
                try copyFrame(into: &block)
                demuxer.connection?.session.earn(by: block)
            } else if code == rondo_av_end_of_file || isDraining {
                return
            } else {
                try countFailure(code == -EAGAIN ? feed() : code)
            }
        }
    }

    /// Seeks, and reads the first block there. The first packets may fail for want of those before them.
    func jump(toSeconds seconds: Double, readingInto block: inout PCMBuffer) throws -> Bool {
        guard demuxer.seek(toSeconds: seconds) else { return false }
        av.avcodec_flush_buffers(context)
        isDraining = false
        try read(into: &block)
        isDamaged = false
        return !block.isEmpty
    }

    private func read(_ packets: DSDPackets, into block: inout PCMBuffer) throws {
        while block.isEmpty, try demuxer.readPacket() {
            let packet = demuxer.packet.pointee
            isLastPacketCut = packet.flags & AV_PKT_FLAG_CORRUPT != 0
            timestamp = packet.pts == rondo_av_no_timestamp ? nil : Double(packet.pts) * demuxer.tick
            packets.unpack(packet, into: &block)
        }
    }

    private func feed() throws -> Int32 {
        isDraining = try !demuxer.readPacket()
        if isDraining { return av.avcodec_send_packet(context, nil) }
        isLastPacketCut = demuxer.packet.pointee.flags & AV_PKT_FLAG_CORRUPT != 0
        return demuxer.packet.pointee.size > 0 ? av.avcodec_send_packet(context, demuxer.packet) : 0
    }

    private func countFailure(_ code: Int32) throws {
        guard code < 0 else { return }
        failuresInARow += 1
        if failuresInARow > 1000 { throw av.error(code) }
    }

    private func format(_ encoding: AVSampleFormat, rate: Int32, _ layout: AVChannelLayout) throws -> AudioFormat {
        let sample: SampleFormat =
            switch encoding {
            case AV_SAMPLE_FMT_U8, AV_SAMPLE_FMT_U8P: .int8
            case AV_SAMPLE_FMT_S16, AV_SAMPLE_FMT_S16P: .int16
            case AV_SAMPLE_FMT_S32, AV_SAMPLE_FMT_S32P:
                (1...24).contains(context.pointee.bits_per_raw_sample) ? .int24 : .int32
            case AV_SAMPLE_FMT_FLT, AV_SAMPLE_FMT_FLTP, AV_SAMPLE_FMT_DBL, AV_SAMPLE_FMT_DBLP: .float
            default: throw AudioError("Unsupported sample format")
            }
        return try AudioFormat(checkingRate: Int(rate), sample: sample, channels: Int(layout.nb_channels))
    }

    private func copyFrame(into block: inout PCMBuffer) throws {
        let encoding = AVSampleFormat(frame.pointee.format)
        let format = try format(encoding, rate: frame.pointee.sample_rate, frame.pointee.ch_layout)
        let isPlanar = encoding.rawValue >= AV_SAMPLE_FMT_U8P.rawValue
        let planes = frame.pointee.extended_data!
        let frames = Int(frame.pointee.nb_samples)

        @inline(__always) func copy<Source, Sample>(_ convert: (Source) -> Sample) {
            func plane(_ index: Int) -> UnsafePointer<Source> {
                UnsafeRawPointer(planes[index]!).assumingMemoryBound(to: Source.self)
            }
            let stride = isPlanar ? 1 : format.channels
            block.interleave(
                format, frames: frames, stride: stride, plane: { isPlanar ? plane($0) : plane(0) + $0 },
                convert: convert)
        }
        switch format.sample {
        case .int8: copy { (sample: UInt8) in sample ^ 0x80 }
        case .int16: copy { (sample: Int16) in sample }
        case .int24: copy { (sample: Int32) in sample &>> 8 }
        case .float where encoding == AV_SAMPLE_FMT_DBL || encoding == AV_SAMPLE_FMT_DBLP:
            copy { (sample: Double) in Float(sample) }
        default: copy { (bits: UInt32) in bits }
        }
    }
}
