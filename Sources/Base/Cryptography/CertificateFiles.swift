import Model
import Platform
import Synchronization

/// A certificate and its key that the user provides. They are read again whenever they have changed.
public final class CertificateFiles: CertificateSource {
    private struct State {
        var credentials: ServerCredentials
        /// What the files held at the last look, whether or not that was usable.
        var content: [[UInt8]?]
    }

    private static let sizeLimit = 1 << 20

    private let paths: [FilePath]
    private let state: Mutex<State>

    /// Without `key`, that is in the certificate's file. Throws unless they are usable.
    public init(certificate: FilePath, key: FilePath?) throws {
        paths = [certificate, key ?? certificate]
        let content = try paths.map(Self.read)
        state = Mutex(State(credentials: try Self.parse(content, of: paths), content: content))
    }

    /// A renewal replaces one file before the other, so the old pair serves until the new one is whole.
    public func credentials() -> ServerCredentials {
        // The reading is repeated below, where its error is reported.
        let content = paths.map { try? Self.read($0) }
        return state.withLock { state in
            guard exchange(&state.content, with: content) != content else { return state.credentials }
            do {
                state.credentials = try Self.parse(zip(content, paths).map { try $0 ?? Self.read($1) }, of: paths)
                Log.info("Using the new certificate in \(paths[0])")
            } catch {
                Log.warning("\(error); the previous certificate stays in use")
            }
            return state.credentials
        }
    }

    private static func read(_ path: FilePath) throws -> [UInt8] { try File(reading: path).readAll(limit: sizeLimit) }

    private static func parse(_ content: [[UInt8]], of paths: [FilePath]) throws -> ServerCredentials {
        do { return try ServerCredentials([(content[0], content[1])]) } catch {
            throw CryptographyError(
                description:
                    "\(paths[0]) and \(paths[1]) must be a PEM certificate and its key, with no passphrase: \(error)")
        }
    }
}
