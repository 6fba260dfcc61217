import Model
import Platform
import Store

/// The radio stations. Everybody sees them, and the owner keeps them.
@EventLoop
public struct Stations {
    let session: Session

    private var repository: StationRepository { session.service.userData.stations }

    public func all() async throws -> [(id: Int, station: RadioStation)] {
        try session.require(.read)
        return try await repository.all()
    }

    public func add(_ station: RadioStation) async throws {
        try session.require(.admin)
        try check(station)
        try await repository.add(station)
        announce()
    }

    /// Nil removes it.
    public func replace(_ id: Int, with station: RadioStation?) async throws {
        try session.require(.admin)
        if let station { try check(station) }
        guard try await repository.replace(id, with: station) else { throw ServiceError(.notFound, "No such station") }
        announce()
    }

    private func announce() { session.service.events.send(.ownData(of: nil, .storedPlaylist)) }

    /// Apps open these addresses, some of them in a browser.
    private func check(_ station: RadioStation) throws(ServiceError) {
        guard !station.name.isEmpty else { throw ServiceError(.invalid, "A station needs a name") }
        let isOneLine = [station.name, station.address].allSatisfy { $0.asLine(limit: Text.longestValue) == $0 }
        guard isOneLine else {
            throw ServiceError(
                .invalid, "A station's name and address are one line each, of up to \(Text.longestValue) bytes")
        }
        guard SongURI(station.address).isStream, station.homePage.isEmpty || SongURI(station.homePage).isStream else {
            throw ServiceError(.invalid, "A station's addresses must begin with http:// or https://")
        }
    }
}

extension Session {
    public var stations: Stations { Stations(session: self) }
}
