import Cryptography
import Glibc
import Model
import Platform
import Testing

@Test func serverCertificatesAreMadeAnewBeforeTheyExpireAndWhenTheClockGoesBack() throws {
    let file = FilePath("/tmp/rondo-authority-\(getpid()).pem")
    defer { try? file.remove() }
    let authority = PrivateAuthority(file: file, hosts: ["localhost"])
    let day = Timestamp(Timestamp.secondsPerDay)
    let first = try authority.credentials(at: .now)
    #expect(try authority.credentials(at: .now + 29 * day) === first)
    let renewed = try authority.credentials(at: .now + 31 * day)
    #expect(renewed !== first)
    #expect(try authority.credentials(at: .now) !== renewed)
}
