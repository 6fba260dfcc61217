import CMicroHTTPD
import Platform

// The way of a request: the library hands over its pieces, a task answers it, and the library asks for the body. The
// connection is suspended whenever the library would otherwise have to wait for that task.
extension HTTPServer {
    enum BodyPiece {
        /// Empty while the producer has nothing.
        case bytes(ArraySlice<UInt8>)
        case end, failure
    }

    func noteConnection(_ handle: OpaquePointer, isNew: Bool) {
        guard isNew else {
            connections[rondo_mhd_socket(handle)] = nil
            roomySockets.remove(rondo_mhd_socket(handle))
            return
        }
        guard let mhd = daemon?.mhd else { return }
        let connection = Connection(handle, mhd: mhd)
        connections[connection.socket] = connection
        // With no credentials, its handshake fails.
        do { if let certificates { try connection.secure(with: certificates.credentials()) } } catch {
            Log.warning("Failed to serve HTTPS: \(error)")
        }
    }

    /// Is called once for the headers, then for each piece of the body, once at its end, and again with the answer.
    func receive(_ piece: [UInt8], on socket: Int32, method: String, path: String) -> MHD_Result {
        guard let connection = connections[socket], !connection.isDropped else { return rondo_mhd_no }
        connection.lastActivity = .now
        guard let exchange = connection.exchangeID.flatMap({ exchanges[$0] }) else {
            return begin(method: method, path: path, on: connection)
        }
        switch exchange.stage {
        case .receiving(var request) where !piece.isEmpty:
            // With no second reference to it, the body grows in place.
            exchange.stage = .abandoned
            request.body += piece
            guard request.body.count <= site.limits.bodySize else { return rondo_mhd_no }
            exchange.stage = .receiving(request)
            hold(request.body.count, for: exchange)
        case .receiving(let request):
            connection.suspend()
            startAnswering(request, in: exchange)
        case .answered(let response):
            return send(response, in: exchange, withBody: method != "HEAD")
        case .awaitingAnswer, .sending, .finishing, .abandoned:
            return rondo_mhd_no
        }
        return rondo_mhd_yes
    }

    func nextBytes(of id: Exchange.ID, atMost count: Int) -> BodyPiece {
        guard let exchange = exchanges[id], !exchange.isAbandoned else { return .failure }
        let bytes = exchange.takeUnsentBytes(atMost: count)
        if !bytes.isEmpty {
            exchange.connection.lastActivity = .now
        } else if case .finishing = exchange.stage {
            return .end
        } else {
            exchange.connection.suspend()
        }
        return .bytes(bytes)
    }

    func endExchange(on socket: Int32) {
        guard let id = connections[socket]?.exchangeID.take() else { return }
        heldBodies[id] = nil
        exchanges.removeValue(forKey: id)?.abandon()
    }

    func write(_ bytes: ArraySlice<UInt8>, to id: Exchange.ID) async throws {
        guard let exchange = exchanges[id], !exchange.isAbandoned else { throw CancellationError() }
        exchange.append(bytes)
        wake(exchange)
        if exchange.hasRoom || exchange.isAbandoned { return }
        await withCheckedContinuation { exchange.suspendProducer($0) }
    }

    /// A body arrives before any login is checked, so a crowd of them must not fill the memory.
    private func hold(_ size: Int, for exchange: Exchange) {
        heldBodies[exchange.id] = size
        while heldBodies.values.reduce(0, +) > site.limits.totalBodySize {
            let others = heldBodies.keys.filter { $0 != exchange.id }.compactMap { exchanges[$0]?.connection }
            guard let quietest = others.min(by: { $0.lastActivity < $1.lastActivity }) else { return }
            drop(quietest)
        }
    }

    private func begin(method: String, path: String, on connection: Connection) -> MHD_Result {
        guard let ip = SocketAddress(descriptor: connection.socket, isPeer: true)?.ip else { return rondo_mhd_no }
        let request = HTTPRequest(
            method: method, path: path, arguments: connection.values(of: rondo_mhd_argument),
            headers: connection.values(of: rondo_mhd_header), from: ip)
        lastExchangeID += 1
        let exchange = Exchange(id: lastExchangeID, request: request, on: connection)
        exchanges[exchange.id] = exchange
        connection.exchangeID = exchange.id

        let limit = site.limits.bodySize
        guard let announced = request.header("Content-Length").flatMap({ Int($0) }), announced > limit else {
            return rondo_mhd_yes
        }
        return send(HTTPResponse(.contentTooLarge, "Request over the limit of \(limit) bytes"), in: exchange)
    }

    private func startAnswering(_ request: HTTPRequest, in exchange: Exchange) {
        let id = exchange.id
        exchange.stage = .awaitingAnswer
        exchange.task = Task.detached { [site] in await self.deliver(await site.answer(request), to: id) }
        // The handler may be stuck on a share, so the deadline does not wait for it to end.
        exchange.deadline = Task {
            guard (try? await Task.sleep(for: site.limits.deadline)) != nil else { return }
            deliver(HTTPResponse(.unavailable, "The answer took too long"), to: id)
        }
    }

    private func deliver(_ response: HTTPResponse, to id: Exchange.ID) {
        guard let exchange = exchanges[id], case .awaitingAnswer = exchange.stage else { return }
        exchange.deadline.take()?.cancel()
        exchange.task.take()?.cancel()
        exchange.stage = .answered(response)
        heldBodies[id] = nil
        wake(exchange)
    }

    private func send(_ response: HTTPResponse, in exchange: Exchange, withBody: Bool = true) -> MHD_Result {
        let writer = ResponseWriter(server: self, exchange: exchange.id)
        exchange.stage = .sending
        if withBody, let produce = response.producer {
            exchange.task = Task.detached {
                let isWhole = (try? await produce(writer)) != nil
                await self.endBody(of: writer.exchange, isWhole: isWhole)
            }
        }
        if case .events = response.body { hangUps?.watch(exchange.connection.socket) }
        return exchange.connection.send(response, readingFrom: writer)
    }

    private func endBody(of id: Exchange.ID, isWhole: Bool) {
        guard let exchange = exchanges[id], case .sending = exchange.stage else { return }
        exchange.stage = isWhole ? .finishing : .abandoned
        wake(exchange)
    }

    private func wake(_ exchange: Exchange) { if exchange.connection.resume() { runDaemons() } }
}
