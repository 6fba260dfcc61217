import Model
import Platform
import Testing

@testable import MPDServer

@Suite struct AccessTests {
    private func permissions(_ ip: [UInt8], _ rules: AccessRules = AccessRules()) -> Permissions? {
        rules.permissions(for: .network(ip: ip)) { [Subnet([203, 0, 113, 9], prefix: 28)] }
    }

    private static func v6(_ first: UInt8, _ second: UInt8) -> [UInt8] {
        [first, second] + [UInt8](repeating: 0, count: 13) + [1]
    }

    @Test(arguments: [
        [127, 0, 0, 1], [10, 9, 8, 7], [172, 31, 0, 1], [192, 168, 1, 5], [100, 127, 0, 1], [203, 0, 113, 15], v6(0, 0),
        v6(0xFD, 1),
        v6(0xFE, 0x80),
    ])
    func theLocalNetworkGetsIn(ip: [UInt8]) { #expect(permissions(ip) == .all) }

    @Test(arguments: [
        [172, 32, 0, 1], [100, 128, 0, 1], [203, 0, 113, 16], [192, 169, 0, 1], v6(0x20, 0x01), v6(0x0A, 0),
    ])
    func othersGetInOnlyOnceAccessIsSetUp(ip: [UInt8]) {
        #expect(permissions(ip) == nil)
        var rules = AccessRules()
        rules.local = .all
        #expect(permissions(ip, rules) == nil)
        rules.passwords = ["sesame": .all]
        #expect(permissions(ip, rules) == [])
        rules.hosts = [ip: .read]
        #expect(permissions(ip, rules) == .read)
    }

    @Test func aPasswordDoesNotOpenAStreamToTheWorld() {
        var rules = AccessRules()
        func admitted() -> [Bool] { [[10, 0, 0, 1], [198, 51, 100, 1]].map { rules.admitsListener(at: $0) { [] } } }
        #expect(admitted() == [true, false])
        rules.passwords = ["sesame": .all]
        #expect(admitted() == [true, false])
        rules.standard = .read
        #expect(admitted() == [true, true])
    }

    @Test(arguments: ["", "s", "sesam", "sesames", "sesamesesame", "Sesame"])
    func onlyTheWholePasswordCounts(guess: String) {
        var rules = AccessRules()
        rules.passwords = ["sesame": .read, "other": .all]
        #expect(rules.permissions(forPassword: Text(guess)) == nil)
        #expect(rules.permissions(forPassword: "sesame") == .read)
    }
}
