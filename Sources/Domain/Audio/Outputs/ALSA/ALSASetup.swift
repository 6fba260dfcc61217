import CALSA
import Codecs
import Model

/// Negotiates the format of an open device, and its buffer.
struct ALSASetup {
    /// The device takes none of the formats that would do.
    struct Refusal: Error {}

    /// What a device is asked for.
    struct Wish {
        let format: AudioFormat
        let encodings: [ALSALayout.Encoding]
        /// Whether it carries DSD, which no conversion may touch.
        var isExact = false
    }

    /// ALSA's order, which a device is taken to have unless it tells its own.
    private static let usualOrder: [Speaker] = [
        .left, .right, .backLeft, .backRight, .centre, .bass, .backCentre, .sideLeft, .sideRight,
    ]
    private static let speakersByPosition: [UInt32: Speaker] = [
        SND_CHMAP_FL.rawValue: .left, SND_CHMAP_FR.rawValue: .right, SND_CHMAP_FC.rawValue: .centre,
        SND_CHMAP_LFE.rawValue: .bass, SND_CHMAP_RL.rawValue: .backLeft, SND_CHMAP_RR.rawValue: .backRight,
        SND_CHMAP_RC.rawValue: .backCentre, SND_CHMAP_SL.rawValue: .sideLeft, SND_CHMAP_SR.rawValue: .sideRight,
    ]
    /// HDMI's 7.1 calls the speakers at the sides "rear", and those at the back "rear, near the centre".
    private static let hdmiSpeakersByPosition: [UInt32: Speaker] = [
        SND_CHMAP_RL.rawValue: .sideLeft, SND_CHMAP_RR.rawValue: .sideRight, SND_CHMAP_RLC.rawValue: .backLeft,
        SND_CHMAP_RRC.rawValue: .backRight,
    ]

    let format: AudioFormat
    let speakers: [Speaker?]
    let layout: ALSALayout
    let canPause: Bool
    private(set) var bufferFrames: snd_pcm_uframes_t = 0

    init(_ handle: OpaquePointer, _ options: ALSADriver.Options, wish: Wish) throws {
        let check = options.device.check
        var hardware: OpaquePointer?
        try check(snd_pcm_hw_params_malloc(&hardware))
        defer { snd_pcm_hw_params_free(hardware) }
        try check(snd_pcm_hw_params_any(handle, hardware))
        try check(snd_pcm_hw_params_set_access(handle, hardware, SND_PCM_ACCESS_RW_INTERLEAVED))

        // Channels come first, since some cards have their widest samples only for stereo.
        let counts = Self.channelCounts(for: wish.format.channels)
        guard let channels = counts.first(where: { snd_pcm_hw_params_test_channels(handle, hardware, $0) == 0 })
        else { throw Refusal() }
        try check(snd_pcm_hw_params_set_channels(handle, hardware, channels))
        var rate = UInt32(wish.format.rate)
        if wish.isExact, snd_pcm_hw_params_set_rate(handle, hardware, rate, 0) < 0 { throw Refusal() }
        let encoding = wish.encodings.first { snd_pcm_hw_params_test_format(handle, hardware, $0.code) == 0 }
        guard let encoding else { throw Refusal() }
        try check(snd_pcm_hw_params_set_format(handle, hardware, encoding.code))
        try check(snd_pcm_hw_params_set_rate_near(handle, hardware, &rate, nil))
        format = try AudioFormat(checkingRate: Int(rate), sample: encoding.sample, channels: Int(channels))
        layout = ALSALayout(encoding)

        var bufferTime = options.bufferMicroseconds
        try check(snd_pcm_hw_params_set_buffer_time_near(handle, hardware, &bufferTime, nil))
        var periodTime = options.periodMicroseconds ?? bufferTime / 4
        try check(snd_pcm_hw_params_set_period_time_near(handle, hardware, &periodTime, nil))
        try check(snd_pcm_hw_params(handle, hardware))
        canPause = snd_pcm_hw_params_can_pause(hardware) == 1
        try check(snd_pcm_hw_params_get_buffer_size(hardware, &bufferFrames))
        speakers = Self.speakers(of: handle, channels: format.channels)

        // Sound starts with the first write, and what has played is silenced so that an underrun repeats nothing.
        var software: OpaquePointer?
        var boundary: snd_pcm_uframes_t = 0
        try check(snd_pcm_sw_params_malloc(&software))
        defer { snd_pcm_sw_params_free(software) }
        try check(snd_pcm_sw_params_current(handle, software))
        try check(snd_pcm_sw_params_get_boundary(software, &boundary))
        try check(snd_pcm_sw_params_set_start_threshold(handle, software, 1))
        try check(snd_pcm_sw_params_set_silence_size(handle, software, boundary))
        try check(snd_pcm_sw_params(handle, software))
    }

    /// Best first: the same, then more, and only then fewer. ALSA takes three channels for 2.1 and has no order for seven,
    /// so those play as 5.1 and 7.1.
    private static func channelCounts(for count: Int) -> [UInt32] {
        let usual: [UInt32] = [1, 2, 4, 5, 6, 8]
        let least = UInt32(count == 3 ? 6 : count)
        return usual.filter { $0 >= least } + usual.filter { $0 < least }.reversed() + [7, 3]
    }

    private static func speakers(of handle: OpaquePointer, channels: Int) -> [Speaker?] {
        var positions = [UInt32](repeating: 0, count: channels)
        if rondo_alsa_channel_map(handle, UInt32(channels), &positions) {
            let isHDMI = positions.contains(SND_CHMAP_RLC.rawValue) && !positions.contains(SND_CHMAP_SL.rawValue)
            let named = positions.map { (isHDMI ? hdmiSpeakersByPosition[$0] : nil) ?? speakersByPosition[$0] }
            // Nothing can be mixed for a map without the front pair, such as that of the rear jack alone.
            if named.contains(.left), named.contains(.right) { return named }
        }
        return usualOrder.filter(Speaker.layout(channels: channels).contains)
    }
}
