import Model

/// One output's way from decoded samples to those of its device: gain, crossfade, channels, rate, equaliser and
/// sample format.
///
/// Samples that need none of it are copied. All else goes through floats, which hold 24 bits exactly.
public struct Converter {
    public var equalizer: Equalizer?

    private var decimator = DSDDecimator()
    private var volume = VolumeRamp()
    private var channelMixer: ChannelMixer?
    private var resampler: Resampler?
    private var quantizer = Quantizer()
    private var floats = PCMBuffer()
    private var scratch = PCMBuffer()

    public init() {}

    /// The result may be empty while the resampler fills. `speakers` are the target's, if it tells them. A target of DSD
    /// takes only the same DSD, unscaled.
    public mutating func convert(
        _ input: ConverterInput, volume factor: Float = 1, to target: AudioFormat, speakers: [Speaker?]? = nil,
        into result: inout PCMBuffer
    ) throws {
        let keepsDSD = target.sample == .dsd
        let input =
            input.format.sample == .dsd && !keepsDSD ? ConverterInput(main: decimator.pcm(of: input.main)) : input
        let source = input.format
        let steadyVolume = volume.steadyFactor(aimingAt: factor)
        let isUnscaled = steadyVolume == 1 && input.isUnscaled && equalizer?.isActive != true
        if source.rate == target.rate { resampler = nil }
        chooseMixer(for: input.main, toChannels: target.channels, speakers: speakers)
        if keepsDSD || isUnscaled && source == target && channelMixer == nil {
            equalizer?.noteBypass()
            result.removeAll()
            return result.append(input.main.pcm, input.main.frames)
        }
        let isCopy = isUnscaled && source.rate == target.rate && channelMixer?.onlyCopies != false
        if isCopy, source.sample == .int32, target.sample == .int32, let origins = channelMixer?.origins {
            equalizer?.noteBypass()
            return result.copyWords(of: input.main, origins: origins)
        }

        floats.load(input.main, scaledBy: steadyVolume ?? 1)
        if let overlay = input.overlay {
            scratch.load(overlay.part, scaledBy: steadyVolume ?? 1)
            if let fade = overlay.fade {
                floats.blend(with: scratch, share: fade.share, step: fade.step)
            } else {
                floats.add(scratch)
            }
        }
        if steadyVolume == nil { volume.glide(&floats, to: factor) }
        if let channelMixer {
            channelMixer.mix(floats, into: &scratch)
            swap(&floats, &scratch)
        }
        if source.rate != target.rate { try resample(to: target.rate) }
        // It comes last, so that nothing can raise a peak that it has limited.
        equalizer?.process(&floats)

        let isExact = isCopy && source.sample.bits <= target.sample.bits
        quantizer.store(floats, as: target.sample, dithers: !isExact && steadyVolume != 0, into: &result)
    }

    /// Gives out what the resampler holds, at the end of the sound.
    public mutating func flush(as sample: SampleFormat, into result: inout PCMBuffer) throws {
        result.removeAll()
        guard let resampler = resampler.take() else { return }
        try resampler.process(nil, into: &floats)
        equalizer?.process(&floats)
        quantizer.store(floats, as: sample, dithers: !volume.isSilent, into: &result)
    }

    /// Forgets the sound so far, after a seek.
    public mutating func reset() {
        resampler = nil
        volume = VolumeRamp()
        decimator = DSDDecimator()
        equalizer?.reset()
    }

    /// Channels pass in the song's own order to an output that takes as many and names no speakers.
    private mutating func chooseMixer(for part: PCMSlice, toChannels channels: Int, speakers named: [Speaker?]?) {
        let speakers = part.layout
        let available = named ?? (speakers.count == channels ? speakers : Speaker.layout(channels: channels))
        if available == speakers {
            channelMixer = nil
        } else if channelMixer?.speakers != speakers || channelMixer?.available != available {
            channelMixer = ChannelMixer(from: speakers, to: available)
        }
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
