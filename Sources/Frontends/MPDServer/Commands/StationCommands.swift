import MPDProtocol
import Model
import Platform
import Service

/// rondo's own commands for the radio stations, which apps see too.
let stationCommands: [Command] = [
    Command("stations", needs: .read) { _, client in
        try await client.stream(client.session.stations.all()) { reply, entry in
            reply.field("station", entry.id)
            reply.field("name", message: entry.station.name.string)
            reply.field("address", message: entry.station.address.string)
        }
    },
    Command("stationadd", needs: .admin, arity: 2...2) { arguments, client in
        try await client.session.stations.add(
            RadioStation(name: arguments.next(), address: arguments.next(), homePage: ""))
    },
    Command("stationedit", needs: .admin, arity: 3...3) { arguments, client in
        let id = try arguments.next().unsigned()
        let homePage = try await client.session.stations.all().first { $0.id == id }?.station.homePage ?? ""
        let station = RadioStation(name: try arguments.next(), address: try arguments.next(), homePage: homePage)
        try await client.session.stations.replace(id, with: station)
    },
    Command("stationremove", needs: .admin, arity: 1...1) { arguments, client in
        try await client.session.stations.replace(arguments.next().unsigned(), with: nil)
    },
]
