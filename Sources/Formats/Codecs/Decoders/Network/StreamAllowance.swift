import Model

/// A server has misbehaved in a way that connecting again would not mend.
struct UnplayableStream: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) { self.description = description }
}

/// What a server may cost in bytes, requests and waiting. Only sound earns more, so whatever it sends ends or plays.
struct StreamAllowance {
    /// Room for a file's pictures, or for a look at each variant of an HLS stream that has video.
    static let mostBytes = 64 << 20
    static let mostRequests = 120.0
    private static let mostRequestsOfSearch = 1000.0
    private static let usualSeconds = 20.0

    // What a second of sound earns.
    private static let bytesPerSecond = Double(8 << 20)
    private static let requestsPerSecond = 10.0
    private static let waitPerSecond = 10.0

    private var bytes = mostBytes
    private var requests = mostRequests
    private var mostSeconds = usualSeconds
    private var waitedSeconds = 0.0

    var isOutOfTime: Bool { waitedSeconds > mostSeconds }

    mutating func spend(bytes count: Int) throws(UnplayableStream) {
        bytes -= count
        if bytes < 0 { throw UnplayableStream("The server sent \(Self.mostBytes >> 20) MiB that hold no sound") }
    }

    mutating func spendRequest() throws(UnplayableStream) {
        requests -= 1
        if requests < 0 { throw UnplayableStream("The server takes too many requests for too little sound") }
    }

    mutating func spend(seconds: Double) { waitedSeconds += seconds }

    mutating func earn(secondsOfSound seconds: Double) {
        bytes = min(bytes + Int(seconds * Self.bytesPerSecond), Self.mostBytes)
        requests = min(requests + seconds * Self.requestsPerSecond, Self.mostRequests)
        waitedSeconds = max(0, waitedSeconds - seconds * Self.waitPerSecond)
    }

    /// For a new connection, or for a block of a file that has arrived.
    mutating func restartClock() { waitedSeconds = 0 }

    /// A live HLS list may rightly be silent for as long as its pieces last.
    mutating func expectPieces(ofSeconds seconds: Int) {
        mostSeconds = max(mostSeconds, 3 * Double(min(seconds, 60)))
    }

    /// In a file, some formats find a place only by reading all before it, and a chain of Ogg by many jumps. The next
    /// sound ends this.
    mutating func allowSearch(throughBytes count: Int) {
        bytes = Self.mostBytes + min(count, 4 << 30)
        requests = Self.mostRequestsOfSearch
    }
}
