import Configuration
import Foundation
import Platform
import Testing

/// A temporary home folder, and rondo's command line as typed there.
final class Sandbox {
    let home: String
    var environment: [String: String]

    init() throws {
        home = FileManager.default.temporaryDirectory.resolvingSymlinksInPath().path + "/rondo-\(UUID())"
        environment = ["HOME": home]
        try FileManager.default.createDirectory(atPath: home, withIntermediateDirectories: true)
    }

    deinit { try? FileManager.default.removeItem(atPath: home) }

    func path(_ name: String) -> FilePath { FilePath("\(home)/\(name)") }

    @discardableResult
    func write(_ bytes: some Sequence<UInt8>, to name: String = "rondo.conf") throws -> String {
        let file = path(name)
        try FileManager.default.createDirectory(atPath: file.parent.description, withIntermediateDirectories: true)
        try Data(bytes).write(to: URL(fileURLWithPath: file.description))
        return file.description
    }

    func run(_ arguments: String...) throws -> Settings { try run(arguments) }

    func run(_ arguments: [String]) throws -> Settings {
        let invocation = try Invocation(arguments: arguments, environment: environment)
        let settings: Settings? = if case .serve(let settings) = invocation { settings } else { nil }
        return try #require(settings)
    }

    func read(_ text: String, with options: String...) throws -> Settings { try run(options + [write(text.utf8)]) }

    /// The message, with the home folder left out of its paths.
    func refusal(of arguments: [String]) throws -> String {
        let error = try #require(throws: ConfigurationError.self) { try run(arguments) }
        return error.description.replacingOccurrences(of: home + "/", with: "")
    }

    func refusal(reading text: String) throws -> String { try refusal(of: [write(text.utf8)]) }
}
