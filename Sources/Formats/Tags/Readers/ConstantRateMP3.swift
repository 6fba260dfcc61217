import Codecs
import Model

/// An MP3 whose frames lie just where they would if all had the bit rate of the first, so that its size gives its length.
///
/// Anything of another size in between, such as a tag or an advert at another rate, shifts all frames after it.
struct ConstantRateMP3 {
    /// A smaller one is read whole in about as few requests.
    static let smallestFile = 512 << 10

    /// Besides the first and the last.
    private static let sampledFrames = 5
    /// Encoders differ in which frames they give the extra byte.
    private static let slack = 2

    let properties: StreamProperties?

    /// `sound` is the part of the file without its tags. Nil unless every sampled frame is in its place.
    init?(_ file: BufferedFile, sound: Range<Int>) {
        let first = file.bytes(64, at: sound.lowerBound)
        guard let header = MPEGFrameHeader(mp3: first), header.kilobits > 0 else { return nil }
        // Such a frame holds no sound, and what it says about the others has been found wrong already.
        guard !first.has("Xing", at: header.contentOffset), !first.has("Info", at: header.contentOffset),
            !first.has("VBRI", at: 36)
        else { return nil }
        // The last frame may begin early and lack the extra byte, and its expected place is rounded down.
        let count = Int((Double(sound.count + Self.slack + 2) / header.meanSize).rounded(.down))
        let numbers = [count - 1] + (1...Self.sampledFrames).map { count * $0 / (Self.sampledFrames + 1) }
        for number in numbers {
            let expected = sound.lowerBound + Int(Double(number) * header.meanSize)
            let near = file.glance(4 + 2 * Self.slack, at: expected - Self.slack)
            let found = (0...2 * Self.slack).compactMap { MPEGFrameHeader(near.dropFirst($0)) }
            guard found.contains(where: header.hasSameRates) else { return nil }
        }
        properties = StreamProperties(
            rate: header.kind.rate, sample: .int16, channels: header.channels, ticks: count * header.samples)
    }
}
