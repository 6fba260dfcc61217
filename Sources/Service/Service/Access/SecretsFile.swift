import Model
import Platform

/// Passwords or tokens that rondo must be able to read back: a line for each, with tabs between its fields.
///
/// Being a file of its own, it is in no backup, and no restore touches it.
struct SecretsFile: Sendable {
    let path: FilePath

    /// `parse` gives nil for fields that are not `expected`.
    func read<Entry: Sendable>(expecting expected: String, _ parse: @escaping @Sendable ([Text]) -> Entry?) async throws
        -> [Entry]
    {
        try await runBlocking {
            guard path.exists else { return [] }
            let lines = try File(reading: path).readAll(limit: 16 << 20).split { $0 == "\n" || $0 == "\r" }
            return lines.enumerated().compactMap { number, line in
                let entry = parse(line.split { $0 == "\t" }.compactMap { Text(validating: $0) })
                if entry == nil { Log.warning("\(path): entry \(number + 1) is not \(expected); it is ignored") }
                return entry
            }
        }
    }

    /// It is on the disk when this returns, so that no power cut brings a revoked password back.
    func write(_ lines: [[Text]]) async throws {
        try await runBlocking { try path.replaceSecret(with: lines.flatMap { ($0.joined(by: "\t") + "\n").bytes }) }
    }
}
