import HTTP
import Platform
import Service

extension HTTPResponse {
    init(_ error: ServiceError, at path: String) {
        switch error.kind {
        case .needsPermission, .forbidden, .wrongPassword: self.init(.forbidden, error.message)
        case .notFound: self.init(.notFound, error.message)
        case .busy: self.init(.unavailable, error.message)
        default: self.init(logging: error, at: path)
        }
    }

    /// For a fault that is the server's, and whose details are not the peer's business.
    init(logging error: any Error, at path: String) {
        Log.warning("Failed to serve \(path): \(error)")
        self.init(.internalError, "The server's log says what went wrong")
    }
}
