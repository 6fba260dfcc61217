import CALSA
import Codecs
import Model

/// An ALSA device that gets DSD bit for bit: in one of ALSA's formats for that, or inside PCM.
final class DSDDevice: OutputDevice {
    /// Ends the sound for a DAC that would click otherwise.
    private static let silenceSeconds = 0.05

    let format: AudioFormat

    private let carrier: ALSADevice
    private let bytesPerSample: Int
    private let endsWithSilence: Bool
    private var packer: DSDPacker
    /// Packed sound, of which the carrier has taken `sentFrames`.
    private var packed = PCMBuffer()
    private var sentFrames = 0
    private var isSounding = false

    /// Nil if the device cannot take that DSD unchanged.
    static func open(_ options: ALSADriver.Options, for sound: DSDSound, overPCM: Bool) throws -> DSDDevice? {
        let unconverted =
            SND_PCM_NO_AUTO_RESAMPLE | SND_PCM_NO_AUTO_CHANNELS | SND_PCM_NO_AUTO_FORMAT | SND_PCM_NO_SOFTVOL
        let native = [4, 2, 1].map { DSDPacker.Packing.native(bytes: $0) }
        if options.resetsBeforeDSD { try playSilentPCM(options) }
        for packing in (overPCM ? [.overPCM] : []) + native
        where sound.format.rate.isMultiple(of: packing.bytesPerSample) {
            var format = sound.format
            format.rate /= packing.bytesPerSample
            let wish = ALSASetup.Wish(format: format, encodings: ALSALayout.encodings(for: packing), isExact: true)
            guard let carrier = try ALSADevice(options, mode: unconverted, wish: wish), let speakers = carrier.speakers,
                let packer = DSDPacker(packing, from: sound.speakers, into: carrier.format, speakers: speakers)
            else { continue }
            return DSDDevice(
                sound.format, carrier: carrier, packer: packer, bytesPerSample: packing.bytesPerSample,
                endsWithSilence: options.endsDSDWithSilence)
        }
        return nil
    }

    private init(
        _ format: AudioFormat, carrier: ALSADevice, packer: DSDPacker, bytesPerSample: Int, endsWithSilence: Bool
    ) {
        self.format = format
        self.carrier = carrier
        self.packer = packer
        self.bytesPerSample = bytesPerSample
        self.endsWithSilence = endsWithSilence
    }

    deinit { if endsWithSilence { discard() } }

    var readiness: Readiness { carrier.readiness }
    var releaseSeconds: Double? { carrier.releaseSeconds }

    var delay: Double {
        carrier.delay + format.seconds(of: (packed.frames - sentFrames) * bytesPerSample + packer.heldFrames)
    }

    /// It packs only what the carrier has room for, so that nothing is left waiting at the end of the sound.
    func write(_ dsd: PCMBuffer, from frame: Int) throws -> Int {
        guard try sendPacked(), case let room = try carrier.room(), room > 0 else { return 0 }
        let count = min(dsd.frames - frame, room * bytesPerSample - packer.heldFrames)
        pack(dsd, frame..<frame + count)
        _ = try sendPacked()
        return count
    }

    func pause() -> Bool { !endsWithSilence && carrier.pause() }
    func resume() -> Bool { carrier.resume() }

    func discard() {
        carrier.discard()
        packer.reset()
        packed.removeAll()
        sentFrames = 0
        guard endsWithSilence, isSounding else { return }
        finish(withSilence: format.frames(inSeconds: Self.silenceSeconds))
        carrier.discard()
    }

    func drain() {
        let padding = (bytesPerSample - packer.heldFrames) % bytesPerSample
        finish(withSilence: padding)
    }

    /// A device that fails here has nothing more to play.
    private func finish(withSilence frames: Int) {
        func sendAll() {
            for _ in 0..<20 where (try? sendPacked()) == false { Thread.sleep(seconds: Self.silenceSeconds) }
        }
        sendAll()
        pack(.silence(format, frames: frames), 0..<frames)
        sendAll()
        carrier.drain()
        isSounding = false
    }

    private func pack(_ dsd: PCMBuffer, _ frames: Range<Int>) {
        packer.pack(dsd, frames, into: &packed)
        sentFrames = 0
        isSounding = true
    }

    /// Returns whether all has been sent.
    private func sendPacked() throws -> Bool {
        if sentFrames < packed.frames { sentFrames += try carrier.write(packed, from: sentFrames) }
        return sentFrames == packed.frames
    }

    /// After DSD512 or PCM, Thesycon's USB receivers take other rates of DSD only once they have played 44.1 kHz.
    private static func playSilentPCM(_ options: ALSADriver.Options) throws {
        let device = try ALSADevice.open(options, near: AudioFormat(rate: 44100, sample: .int32, channels: 2))
        _ = try device.write(.silence(device.format, frames: device.format.frames(inSeconds: silenceSeconds)), from: 0)
        device.drain()
    }
}
