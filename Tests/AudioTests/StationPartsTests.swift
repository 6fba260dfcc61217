import Model
import Testing

@testable import Codecs

@Suite struct StationPartsTests {
    @Test(arguments: [
        ("StreamTitle='A';", "A"), ("StreamTitle='A'", "A"), ("StreamTitle='A", "A"), ("StreamTitle='';", ""),
        ("StreamTitle='It's; rock 'n' roll';StreamUrl='';", "It's; rock 'n' roll"), ("StreamUrl='a';", nil),
        ("StreamUrl='a';streamtitle='Talkin'; bout it';\r\n", "Talkin'; bout it"), ("", nil),
        ("StreamTitle='A';old song", "A"),
    ])
    func aTitleEndsWhereItsFieldDoes(block: String, title: String?) {
        #expect(ICYReader.title(in: Array(block.utf8) + [0, 0])?.string == title)
    }

    @Test(arguments: UInt64(0)..<20) func titlesComeOutHoweverTheBytesArrive(seed: UInt64) {
        var random = SeededGenerator(seed: seed)
        let interval = Int.random(in: 1...50, using: &random)
        let parts = (0..<9).map { _ in (0..<interval).map { _ in UInt8.random(in: 0...255, using: &random) } }
        var wire: ArraySlice<UInt8> = []
        for (index, part) in parts.enumerated() {
            wire += part
            wire += index.isMultiple(of: 3) ? [1] + Array("StreamTitle='\(index)';".utf8) : [0]
        }
        var reader = ICYReader(interval: interval)
        var sound: [UInt8] = []
        while true {
            let bytes = reader.read(atMost: 20) { count in
                let taken = wire.prefix(Int.random(in: 1...count, using: &random))
                wire = wire.dropFirst(taken.count)
                return taken
            }
            if bytes.isEmpty { break }
            sound += bytes
        }
        #expect(sound == Array(parts.joined()) && reader.title == "6")
    }

    @Test(arguments: UInt64(0)..<10) func framesAreFoundAfterAnyJunkAndNeverInIt(seed: UInt64) {
        var random = SeededGenerator(seed: seed)
        let junk = (0..<Int.random(in: 0...9000, using: &random)).map { _ in UInt8.random(in: 200...255, using: &random)
        }
        let frames: [FrameSearch.Kind: [UInt8]] = [
            .mp3: [0xFF, 0xFB, 0x94, 0] + [UInt8](repeating: 0, count: 380),
            .aac: [0xFF, 0xF1, 0x4C, 0x80, 0x20, 0x1F] + [UInt8](repeating: 0, count: 250),
        ]
        for (kind, frame) in frames {
            #expect(FrameSearch(kind, in: junk + frame) == nil)
            #expect(FrameSearch(kind, in: junk + frame + frame + frame)?.offset == junk.count)
        }
    }

    @Test func soundEarnsAnAllowanceButCannotHoardIt() throws {
        var allowance = StreamAllowance()
        for _ in 0..<1000 {
            try allowance.spend(bytes: 4 << 20)
            try allowance.spendRequest()
            allowance.spend(seconds: 1)
            allowance.earn(secondsOfSound: 1)
        }
        #expect(!allowance.isOutOfTime)
        allowance.earn(secondsOfSound: 3600)
        allowance.spend(seconds: 21)
        #expect(allowance.isOutOfTime)
        #expect(throws: UnplayableStream.self) { try allowance.spend(bytes: StreamAllowance.mostBytes + 1) }
    }
}
