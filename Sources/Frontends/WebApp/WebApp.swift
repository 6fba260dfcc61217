import Cryptography
import HTTP
import Platform
import Service

/// The page's front end: its files, and the covers and sound that it asks for. Its commands are MPD's.
public enum WebApp {
    /// How devices reach the page.
    public struct Access: Sendable {
        let plain: [ListeningSocket]
        let secure: [ListeningSocket]
        /// Nil unless rondo makes its own certificates.
        let authority: PrivateAuthority?

        public init(plain: [ListeningSocket], secure: [ListeningSocket], authority: PrivateAuthority?) {
            self.plain = plain
            self.secure = secure
            self.authority = authority
        }
    }

    /// The last takes every path, so they go after those of other front ends.
    @EventLoop public static func routes(of service: Service, at access: Access, under policy: SameOriginPolicy)
        -> [Route]
    {
        let phone = PhoneRoutes(service: service, access: access)
        let own = MediaRoutes(service: service).all + LoginRoutes(service: service).all + phone.all
        let linkable = [phone.certificate, Route(.below("/")) { Page.file(for: $0) }]
        return own.map { policy.protect($0) } + linkable.map { policy.protect($0, allowsLinks: true) }
    }
}
