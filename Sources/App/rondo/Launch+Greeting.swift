import Configuration
import Model
import Platform

extension Launch {
    /// Says what is served, and how to reach it.
    func greet(ownerPassword: Text) {
        Log.info("rondo \(Invocation.version) serves \(settings.musicFolder)")
        Log.info("Listening on \(sockets.filter { !$0.isForOwner }.map(\.description).joined(separator: ", "))")
        // A log is read by more people than a terminal.
        let key = Log.isTerminal ? "#owner=" + ownerPassword.bytes.percentEncoded : ""
        for authority in Self.authorities(of: webSockets) { Log.info("Web remote: http://\(authority)/\(key)") }
        for authority in Self.authorities(of: httpsSockets) { Log.info("Over TLS: https://\(authority)/") }

        guard sockets.contains(where: \.isPublic) else {
            let cure =
                isSocketActivated
                ? "change ListenStream in rondo.socket" : #"start with --listen any, or set bind_to_address "any""#
            return Log.info("Only this machine can connect. To let a phone on your network in, \(cure)")
        }
        for authority in Self.authorities(of: sockets.filter(\.isPublic)) where !authority.hasPrefix("localhost:") {
            Log.info("For a phone's MPD app: \(authority)")
        }
    }

    private static func authorities(of sockets: [ListeningSocket]) -> [String] {
        var seen: Set<String> = []
        return sockets.flatMap(\.authorities).filter { seen.insert($0).inserted }
    }
}
