import Audio
import Configuration
import Cryptography
import Desktop
import HTTP
import MPDServer
import Platform
import Service
import Subsonic
import WebApp

/// The ways to the service, which are open from `init` until `close`.
@EventLoop
struct FrontEnds {
    /// To reorder a playlist, Amperfy names each of its songs twice in one URL.
    nonisolated static let webLimits = HTTPLimits(
        connections: 1024, bodySize: 1 << 20,
        longRequests: .init(below: Subsonic.pathPrefix, headerSize: 1536 << 10, connections: 32))
    /// A download holds its socket and its helper's, and a crowd of them must leave as many again to MPD's clients.
    nonisolated static let descriptorsPerWebConnection = 4

    private let mpd: Server
    private let web: [HTTPServer]
    private let mediaControls: MediaControls?
    private let announcement: Announcement?
    private let idleInhibitor: IdleInhibitor?

    init(of service: Service, launch: Launch) {
        let settings = launch.settings
        let limits = Server.Limits(
            connections: settings.maximumConnections, silence: settings.connectionTimeout,
            commandListSize: settings.maximumCommandListSize)
        mpd = Server(service: service, limits: limits)
        mpd.accept(on: launch.sockets)

        web = Self.serveWeb(service, mpd: mpd, launch: launch)
        mediaControls = MediaControls(of: service, coverFolder: launch.runtimeFolder)
        announcement = Self.announce(launch)
        idleInhibitor = settings.inhibitsIdle ? IdleInhibitor(of: service) : nil
    }

    func close() {
        mediaControls?.close()
        announcement?.close()
        idleInhibitor?.close()
        for server in web { server.stop() }
        mpd.stop()
    }

    /// The same site, with and without TLS.
    private static func serveWeb(_ service: Service, mpd: Server, launch: Launch) -> [HTTPServer] {
        let policy = SameOriginPolicy(hostNames: launch.settings.webHosts)
        let needsAuthority = !launch.httpsSockets.isEmpty && launch.certificateFiles == nil
        let authorityFile = DataFolder(path: launch.settings.dataFolder).authority
        let authority = needsAuthority ? PrivateAuthority(file: authorityFile, hosts: policy.hostNames) : nil
        let allPorts: [(sockets: [ListeningSocket], certificates: (any CertificateSource)?)] = [
            (launch.webSockets, nil), (launch.httpsSockets, launch.certificateFiles ?? authority),
        ]
        let ports = allPorts.filter { !$0.sockets.isEmpty }
        if ports.isEmpty { return [] }

        let access = WebApp.Access(plain: launch.webSockets, secure: launch.httpsSockets, authority: authority)
        let apps = Subsonic.routes(of: service, version: Invocation.version)
        let routes = apps + mpd.routes(under: policy) + WebApp.routes(of: service, at: access, under: policy)
        var limits = webLimits
        let affordable = File.descriptorsOutsideReserve / descriptorsPerWebConnection / ports.count
        limits.connections = min(limits.connections, affordable)
        let site = Router(routes, limits: limits, admits: service.admits)
        return ports.compactMap { port in
            do { return try HTTPServer(site, on: port.sockets, certificates: port.certificates) } catch {
                Log.warning("\(error)")
                return nil
            }
        }
    }

    private static func announce(_ launch: Launch) -> Announcement? {
        var services = [("_mpd._tcp", launch.sockets), ("_http._tcp", launch.webSockets)].compactMap { type, sockets in
            sockets.first(where: \.isPublic)?.port.map { Announcement.Service(type: type, port: $0) }
        }
        services += launch.outputs.compactMap(\.output.announcedService).map { .init(type: $0.type, port: $0.port) }
        guard launch.settings.announcesItself, !services.isEmpty else { return nil }
        return Announcement(services, named: launch.settings.announcedName)
    }
}
