import CFFmpeg
import Model

/// How a file lays out uncompressed DSD. In a `PCMBuffer` the channels take turns byte by byte, and a byte's oldest bit is
/// its highest.
struct DSDPackets {
    private static let mirrored: [UInt8] = (0...UInt8.max).map { byte in
        (0..<8).reduce(0) { (result: UInt8, bit: UInt8) in result << 1 | (byte >> bit & 1) }
    }

    let format: AudioFormat
    private let isPlanar: Bool
    private let isMirrored: Bool

    /// Nil for any other codec.
    init?(_ parameters: AVCodecParameters) throws {
        let codec = parameters.codec_id
        isPlanar = [AV_CODEC_ID_DSD_LSBF_PLANAR, AV_CODEC_ID_DSD_MSBF_PLANAR].contains(codec)
        isMirrored = [AV_CODEC_ID_DSD_LSBF_PLANAR, AV_CODEC_ID_DSD_LSBF].contains(codec)
        guard isPlanar || isMirrored || codec == AV_CODEC_ID_DSD_MSBF else { return nil }
        format = try AudioFormat(
            checkingRate: Int(parameters.sample_rate), sample: .dsd, channels: Int(parameters.ch_layout.nb_channels))
    }

    func unpack(_ packet: AVPacket, into block: inout PCMBuffer) {
        let frames = Int(packet.size) / format.channels
        guard frames > 0, let bytes = UnsafePointer(packet.data) else { return }
        Self.mirrored.withUnsafeBufferPointer { mirrored in
            block.interleave(
                format, frames: frames, stride: isPlanar ? 1 : format.channels,
                plane: { bytes + (isPlanar ? $0 * frames : $0) }, convert: { isMirrored ? mirrored[Int($0)] : $0 })
        }
    }
}
