import CFFmpeg
import Model

/// A graph of libavfilter that takes floats of one format and gives floats, at any rate and with any channels.
final class FilterGraph: FilterStage {
    /// Some graphs never end, such as one that pads with silence.
    private static let longestResultSeconds = 60.0

    private static let library: Result<FilterFunctions, AudioError> = {
        var functions = FilterFunctions()
        guard let reason = rondo_load_filters(&functions) else { return .success(functions) }
        return .failure(AudioError("Failed to load FFmpeg's filters (install libavfilter): \(String(cString: reason))"))
    }()

    let input: AudioFormat
    private(set) var speakers: [Speaker]?

    private let av: FFmpegFunctions
    private let filters: FilterFunctions
    private let inputMask: UInt64
    private var graph: UnsafeMutablePointer<AVFilterGraph>?
    private var source: UnsafeMutablePointer<AVFilterContext>?
    private var sink: UnsafeMutablePointer<AVFilterContext>?
    private var frame: UnsafeMutablePointer<AVFrame>!
    private var position: Int64 = 0

    init(_ description: String, for part: PCMSlice) throws {
        av = try FFmpeg.functions
        filters = try Self.library.get()
        input = part.pcm.format
        inputMask = Self.mask(of: part.layout)
        graph = filters.avfilter_graph_alloc()
        frame = av.av_frame_alloc()
        guard graph != nil, frame != nil else { throw av.error(-ENOMEM) }
        graph?.pointee.nb_threads = 1

        let layout = "0x" + String(inputMask, radix: 16)
        source = try add(
            "abuffer", "sample_fmt=flt:sample_rate=\(input.rate):time_base=1/\(input.rate):channel_layout=\(layout)")
        let last = try add("aformat", "sample_fmts=flt")
        sink = try add("abuffersink", nil)
        try av.check(filters.avfilter_link(last, 0, sink, 0))
        var outputs = end(named: "in", of: source)
        var inputs = end(named: "out", of: last)
        defer {
            filters.avfilter_inout_free(&outputs)
            filters.avfilter_inout_free(&inputs)
        }
        try av.check(filters.avfilter_graph_parse_ptr(graph, description, &inputs, &outputs, nil))
        try av.check(filters.avfilter_graph_config(graph, nil))
    }

    deinit {
        av.av_frame_free(&frame)
        filters.avfilter_graph_free(&graph)
    }

    func process(_ part: PCMSlice?) throws -> PCMBuffer {
        if let part { try send(part) } else { try av.check(filters.av_buffersrc_add_frame(source, nil)) }
        var result = PCMBuffer()
        while result.format.seconds(of: result.frames) < Self.longestResultSeconds {
            let code = filters.av_buffersink_get_frame(sink, frame)
            if code == -EAGAIN || code == rondo_av_end_of_file { break }
            try av.check(code)
            defer { filters.av_frame_unref(frame) }
            try receive(into: &result)
        }
        return result
    }

    private func send(_ part: PCMSlice) throws {
        frame.pointee.format = AV_SAMPLE_FMT_FLT.rawValue
        frame.pointee.sample_rate = Int32(input.rate)
        frame.pointee.nb_samples = Int32(part.frames.count)
        frame.pointee.pts = position
        try av.check(filters.av_channel_layout_from_mask(&frame.pointee.ch_layout, inputMask))
        try av.check(av.av_frame_get_buffer(frame, 0))
        part.pcm.withSamples(from: part.frames.lowerBound, as: UInt8.self) {
            frame.pointee.extended_data[0]?.update(from: $0, count: part.frames.count * input.frameSize)
        }
        position += Int64(part.frames.count)
        try av.check(filters.av_buffersrc_add_frame(source, frame))
    }

    private func receive(into result: inout PCMBuffer) throws {
        let layout = frame.pointee.ch_layout
        let format = try AudioFormat(
            checkingRate: Int(frame.pointee.sample_rate), sample: .float, channels: Int(layout.nb_channels))
        speakers = layout.order == AV_CHANNEL_ORDER_NATIVE ? Speaker.layout(mask: layout.u.mask) : nil
        let kept = result.frames
        let count = Int(frame.pointee.nb_samples)
        guard let samples = frame.pointee.extended_data[0] else { return }
        result.fill(format, capacity: kept + count, as: UInt8.self) { target in
            (target + kept * format.frameSize).update(from: samples, count: count * format.frameSize)
            return kept + count
        }
    }

    private func add(_ name: String, _ arguments: String?) throws -> UnsafeMutablePointer<AVFilterContext>? {
        var context: UnsafeMutablePointer<AVFilterContext>?
        let filter = filters.avfilter_get_by_name(name)
        try av.check(filters.avfilter_graph_create_filter(&context, filter, name, arguments, nil, graph))
        return context
    }

    private func end(named name: String, of context: UnsafeMutablePointer<AVFilterContext>?)
        -> UnsafeMutablePointer<AVFilterInOut>?
    {
        let end = filters.avfilter_inout_alloc()
        end?.pointee.name = filters.av_strdup(name)
        end?.pointee.filter_ctx = context
        return end
    }

    private static func mask(of speakers: [Speaker]) -> UInt64 {
        Speaker.mask(of: speakers) ?? Speaker.mask(of: Speaker.layout(channels: speakers.count)) ?? 0
    }
}
