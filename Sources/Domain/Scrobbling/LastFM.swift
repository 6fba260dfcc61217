import Cryptography
import JSONText
import Model
import Platform
import Store

/// The protocol of Last.fm, which Libre.fm speaks too. The secrets are the API key, the shared secret and the session.
struct LastFM: ScrobbleClient {
    static let address: Text = "https://ws.audioscrobbler.com/2.0/"

    private static let shortestSong = Duration.seconds(30)
    private static let oldestListen = Timestamp(14 * Timestamp.secondsPerDay)
    /// Its terms allow five requests a second.
    private static let pace = Duration.milliseconds(200)
    /// A failed login, and a session, a key or a signature that is not valid.
    private static let loginErrors: Set<Double> = [4, 9, 10, 13, 26]
    private static let badParametersError = 6.0
    /// Comes with a listen that is over the user's limit for the day.
    private static let dailyLimitCode = 5.0

    let account: ScrobbleAccount
    let batchSize = 50

    /// Trades the user's name and password for a session, and returns the secrets.
    static func logIn(at address: Text, with logins: [Text]) async throws -> [Text] {
        let keys = Array(logins.prefix(2))
        let client = LastFM(account: ScrobbleAccount(user: "", service: .lastFM, address: address, secrets: keys))
        let fields = Dictionary(uniqueKeysWithValues: zip(["username", "password"] as [Text], logins.dropFirst(2)))
        let reply = try await client.call("auth.getMobileSession", fields)
        guard let session = reply["session"]?["key"]?.text, !session.isEmpty,
            !session.bytes.contains(where: \.isControl)
        else { throw ScrobbleError(.outage, "its reply has no session") }
        return keys + [session]
    }

    func takes(_ song: Song, heardAt time: Timestamp, now: Timestamp) -> Bool {
        song.duration ?? .zero > Self.shortestSong && now - time < Self.oldestListen
    }

    func submit(_ listens: [ListenRepository.Listen]) async throws -> Duration {
        var fields: [Text: Text] = [:]
        for (index, listen) in listens.enumerated() {
            for (name, value) in Self.fields(of: listen.song) { fields["\(name)[\(index)]"] = value }
            fields["timestamp[\(index)]"] = "\(listen.time)"
        }
        let answers = try await call("track.scrobble", fields)["scrobbles"]?["scrobble"] ?? .list([])
        // One answer comes without a list around it.
        let all = if case .list(let items) = answers { items } else { [answers] }
        let isOverLimit = all.map { $0["ignoredMessage"]?["code"]?.number == Self.dailyLimitCode }
        guard isOverLimit.contains(true) else { return Self.pace }
        var error = ScrobbleError(.outage, "the limit for one day is reached", pause: .seconds(3600))
        error.settled = zip(listens, isOverLimit).filter { !$1 }.map(\.0)
        throw error
    }

    func announce(_ song: Song) async throws -> Duration {
        _ = try await call("track.updateNowPlaying", Self.fields(of: song))
        return Self.pace
    }

    private static func fields(of song: Song) -> [Text: Text] {
        let fields: [Text: Text?] = [
            "artist": song.scrobbled(.artist), "track": song.scrobbled(.title), "album": song.scrobbled(.album),
            "albumArtist": song.scrobbled(.albumArtist), "trackNumber": song.scrobbledNumber.map { "\($0)" },
            "mbid": song.firstValue(of: .musicBrainzTrackID),
            "duration": song.duration.map { "\($0.components.seconds)" },
        ]
        return fields.compactMapValues(\.self)
    }

    private func call(_ method: Text, _ arguments: [Text: Text]) async throws -> JSON {
        let form = try signed(arguments.merging(["method": method]) { _, own in own }) + [("format", "json")]
        let body = form.map { "\($0.bytes.percentEncoded)=\($1.bytes.percentEncoded)" }.joined(separator: "&")
        let reply = try await Post(
            address: account.address, contentType: "application/x-www-form-urlencoded", body: Array(body.utf8)
        ).send()
        guard let code = reply.json?["error"]?.number else {
            if reply.status == 200, let json = reply.json { return json }
            throw ScrobbleError(.outage, "HTTP \(reply.status)", pause: reply.pause)
        }
        let secrets = account.secrets + [arguments["password"] ?? ""]
        let kind: ScrobbleError.Kind =
            Self.loginErrors.contains(code) ? .login : code == Self.badParametersError ? .badListen : .outage
        throw ScrobbleError(
            kind, secrets.hidden(in: reply.json?["message"]?.text ?? "it refuses").string, pause: reply.pause)
    }

    /// The signature is the MD5 digest of the names and values in order, and the shared secret.
    private func signed(_ arguments: [Text: Text]) throws -> [(Text, Text)] {
        var secrets = account.secrets[...]
        var fields = arguments
        fields["api_key"] = secrets.popFirst()
        let sharedSecret = secrets.popFirst() ?? ""
        fields["sk"] = secrets.popFirst()
        let sorted = fields.sorted { $0.key < $1.key }.map { ($0.key, $0.value) }
        let message = sorted.flatMap { $0.bytes + $1.bytes } + sharedSecret.bytes
        guard let digest = try? Digest.md5.of(message) else { throw ScrobbleError(.outage, "this system has no MD5") }
        return sorted + [("api_sig", Text(digest.hexadecimal))]
    }
}
