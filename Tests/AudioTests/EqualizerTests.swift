import Foundation
import Model
import Testing

@testable import Codecs

@Suite struct EqualizerTests {
    private static let clean = """
        Preamp: -6.2 dB
        Filter 1: ON LSC Fc 105 Hz Gain 5.5 dB Q 0.70
        Filter 2: ON PK Fc 1250 Hz Gain -4.0 dB Q 1.41
        """
    private static let format = AudioFormat(rate: 48000, sample: .float, channels: 2)

    private func profile(_ text: String) throws -> EqualizerProfile { try EqualizerProfile(parsing: Array(text.utf8)) }

    private func converter(_ text: String) throws -> Converter {
        var converter = Converter()
        converter.equalizer = Equalizer(try profile(text))
        return converter
    }

    private func convert(_ samples: [Float], with converter: inout Converter) throws -> [Float] {
        let pcm = try #require(PCMBuffer(Self.format, bytes: samples.withUnsafeBytes { Array($0) }))
        var result = PCMBuffer()
        try converter.convert(
            ConverterInput(main: PCMSlice(pcm: pcm, frames: 0..<pcm.frames)), to: Self.format, into: &result)
        return result.bytes.withUnsafeBytes { Array($0.bindMemory(to: Float.self)) }
    }

    private func tone(_ hertz: Double, frames: Range<Int>) -> [Float] {
        frames.flatMap { [Float](repeating: Float(sin(2 * Double.pi * hertz * Double($0) / 48000)), count: 2) }
    }

    @Test(arguments: [
        clean.uppercased(), clean.lowercased(), "\u{FEFF}" + clean, "\n\n" + clean + "\n \n",
        clean.replacing("\n", with: "\r\n"), clean.replacing("\n", with: "\r"), clean.replacing(".", with: ","),
        clean.replacing(" ", with: "\t "), clean.replacing(" ", with: "\u{A0}"), clean.replacing("-", with: "−"),
        clean.replacing(" dB", with: "dB").replacing(" Hz", with: "Hz"), clean.replacing("1250 Hz", with: "1.25 kHz"),
        clean.replacing("1250", with: "1,250"), clean.replacing("105", with: "105.000"),
        clean.replacing("Filter 2:", with: "Filter:"), clean.replacing("5.5", with: "+5.5"),
        "Filter Settings file\nNotes: mine\nChannel: all\n# Preamp: 3 dB\n" + clean + " # tamer\nFilter 3: ON None",
        clean + "\nFilter 3: OFF PK Fc 20 Hz Gain 9 dB Q 1",
    ])
    func aFileMeansTheSameHoweverItWasSaved(text: String) throws {
        #expect(try profile(text) == profile(Self.clean))
    }

    @Test func utf16IsRead() throws {
        let units = Array(("\u{FEFF}" + Self.clean).utf16)
        for ordered in [units, units.map(\.byteSwapped)] {
            #expect(try EqualizerProfile(parsing: ordered.withUnsafeBytes { Array($0) }) == profile(Self.clean))
        }
    }

    @Test(arguments: [
        ("", "it has no line"), ("Preamp: loud", "line 1: Preamp needs a number"),
        ("\nFilter 1: ON PK Fc 100 Hz Gain nan dB Q 1", "line 2: Gain needs"),
        ("Filter 1: ON PK Fc 100 Hz Gain 1 dB", "Q needs"), ("Filter 1: ON PK Fc 0 Hz Gain 1 dB Q 1", "Fc needs"),
        ("Filter 1: ON AP Fc 100 Hz Q 1", "\"AP\" is none of"), ("Filter 1: PK Fc 100 Hz", "ON or OFF"),
        ("Channel: L\nPreamp: -1 dB", "only Preamp and Filter"), ("Filter: ON LS 6dB Fc 50 Hz Gain 1 dB", "as Q"),
    ])
    func aWrongFileNamesItsLineAndCause(text: String, message: String) {
        #expect { try profile(text) } throws: { "\($0)".contains(message) }
    }

    @Test(arguments: UInt64(0)..<12) func noProfileClipsAnySound(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        let bands = (0..<Int.random(in: 1...8, using: &random)).map { _ in
            let type = ["PK", "LSC", "HSC", "LPQ", "HPQ", "NO"][Int.random(in: 0..<6, using: &random)]
            let hertz = Int(pow(10, Double.random(in: 1...4.5, using: &random)))
            let gain = Int.random(in: -10...24, using: &random)
            return "Filter: ON \(type) Fc \(hertz) Hz Gain \(gain) dB Q \(Double.random(in: 0.2...9, using: &random))"
        }
        var converter = try converter("Preamp: 12 dB\n" + bands.joined(separator: "\n"))
        for _ in 0..<4 {
            // Square waves overshoot the most.
            let period = Int.random(in: 2...2000, using: &random)
            let square = (0..<4000).map { Float($0 / period % 2 * 2 - 1) }
            #expect(try convert(square, with: &converter).allSatisfy { abs($0) < 1 })
        }
    }

    @Test func aBoostLowersThePreampRatherThanBeingLimited() throws {
        let text = "Filter: ON PK Fc 1000 Hz Gain 12 dB Q 4"
        let peaks = try [1000.0, 10000].map { hertz in
            var converter = try converter(text)
            return try convert(tone(hertz, frames: 0..<9600), with: &converter).suffix(2400).map(abs).max() ?? 0
        }
        #expect(abs(peaks[0] - 0.999) < 0.002 && abs(peaks[1] - 0.251) < 0.003)
    }

    @Test func switchingMakesNoClickAndEndsBitExact() throws {
        var converter = try converter("Preamp: -20 dB")
        var heard: [Float] = []
        for (index, isOn) in [false, true, true, false, false].enumerated() {
            converter.equalizer?.isOn = isOn
            heard += try convert(tone(105, frames: index * 2000..<(index + 1) * 2000), with: &converter)
        }
        // The tone itself moves by 0.014 in a frame.
        #expect(zip(heard, heard.dropFirst(2)).allSatisfy { abs($0 - $1) < 0.015 })
        #expect(heard[8000..<12000].allSatisfy { abs($0) < 0.1001 })
        #expect(Array(heard[16000...]) == tone(105, frames: 8000..<10000))
    }
}
