import Model

/// One output's way from decoded samples to those of its device: gain, crossfade, channels, rate and sample format.
///
/// Samples that need none of it are copied. All else goes through floats, which hold 24 bits exactly.
struct Converter {
    private var volume = VolumeRamp()
    private var channelMixer: ChannelMixer?
    private var resampler: Resampler?
    private var quantizer = Quantizer()
    private var floats = PCMBuffer()
    private var scratch = PCMBuffer()

    /// The length of the sound that the resampler holds back.
    var heldSeconds: Double { resampler?.heldSeconds ?? 0 }

    /// The result may be empty while the resampler fills.
    mutating func convert(
        _ portion: Portion, volume factor: Float = 1, to target: AudioFormat, into result: inout PCMBuffer
    ) throws {
        let source = portion.format
        let steadyVolume = volume.steadyFactor(aimingAt: factor)
        let isUnscaled = steadyVolume == 1 && portion.main.gain == 1 && portion.overlay == nil
        if source.rate == target.rate { resampler = nil }
        if isUnscaled, source == target {
            result.removeAll()
            return result.append(portion.main.pcm, portion.main.frames)
        }

        floats.load(portion.main, scaledBy: steadyVolume ?? 1)
        if let overlay = portion.overlay {
            scratch.load(overlay.part, scaledBy: steadyVolume ?? 1)
            floats.blend(with: scratch, share: overlay.share, step: overlay.step)
        }
        if steadyVolume == nil { volume.glide(&floats, to: factor) }
        if source.channels != target.channels { mixChannels(to: target.channels) }
        if source.rate != target.rate { try resample(to: target.rate) }

        let isExact =
            isUnscaled && source.rate == target.rate && source.channels <= target.channels
            && source.sample.bits <= target.sample.bits
        quantizer.store(floats, as: target.sample, dithers: !isExact && steadyVolume != 0, into: &result)
    }

    /// Gives out what the resampler holds, at the end of the sound.
    mutating func flush(as sample: SampleFormat, into result: inout PCMBuffer) throws {
        result.removeAll()
        guard let resampler = resampler.take() else { return }
        try resampler.process(nil, into: &floats)
        quantizer.store(floats, as: sample, dithers: !volume.isSilent, into: &result)
    }

    /// Forgets the sound so far, after a seek.
    mutating func reset() {
        resampler = nil
        volume = VolumeRamp()
    }

    private mutating func mixChannels(to channels: Int) {
        if channelMixer?.inputs != floats.format.channels || channelMixer?.outputs != channels {
            channelMixer = ChannelMixer(inputs: floats.format.channels, outputs: channels)
        }
        channelMixer?.mix(floats, into: &scratch)
        swap(&floats, &scratch)
    }

    /// One resampler runs on from song to song, so that joins stay clean.
    private mutating func resample(to rate: Int) throws {
        if resampler?.input != floats.format || resampler?.output.rate != rate {
            resampler = try Resampler(from: floats.format, toRate: rate)
        }
        try resampler?.process(floats, into: &scratch)
        swap(&floats, &scratch)
    }
}
