@preconcurrency import CLinux
@preconcurrency import Glibc
import Synchronization

/// The command line, split by `getopt_long`.
struct Options {
    enum Name: String, CaseIterable {
        case listen, port, data, verbose, help, version, stderr, systemd, copy, force, url
        case dryRun = "dry-run"
        case noDaemon = "no-daemon"
        case webPort = "web-port"
        case httpsPort = "https-port"

        var takesValue: Bool { [.listen, .port, .webPort, .httpsPort, .data, .url].contains(self) }
    }

    /// The letters are MPD's.
    private static let letters: [Character: Name] = ["v": .verbose, "h": .help, "V": .version]
    /// `getopt_long` reports an option by a number: a letter's own, or this plus its place in `Name`.
    private static let firstCode: Int32 = 256
    /// Guards the global variables of `getopt_long`.
    private static let lock = Mutex(())

    private(set) var operands: [String] = []
    private var values: [Name: [String]] = [:]

    init(_ arguments: [String]) throws(ConfigurationError) {
        let words = (["rondo"] + arguments).map { strdup($0) }
        let names = Name.allCases.map { strdup($0.rawValue) }
        defer { for string in words + names { free(string) } }
        let table = Name.allCases.enumerated().map { index, name in
            option(
                name: names[index], has_arg: name.takesValue ? required_argument : no_argument, flag: nil,
                val: Self.firstCode + Int32(index))
        }
        // "-" has operands reported in their place, as code 1; ":" tells a missing value from an unknown option.
        let shortOptions = "-:" + String(Self.letters.keys)

        try Self.lock.withLock { _ throws(ConfigurationError) in
            optind = 0
            while true {
                let position = Int(max(optind, 1)) - 1
                let code = getopt_long(Int32(words.count), words + [nil], shortOptions, table + [option()], nil)
                if code == -1 { break }
                let value = optarg.map { String(cString: $0) } ?? ""
                if code == 1 {
                    operands.append(value)
                } else if let name = Self.name(for: code) {
                    values[name, default: []].append(value)
                } else {
                    throw Self.refusal(of: arguments[position], isMissingValue: code == UInt8(ascii: ":"))
                }
            }
            operands += arguments.dropFirst(Int(optind) - 1)
        }
    }

    func has(_ name: Name) -> Bool { values[name] != nil }

    func refuseAll(but allowed: [Name], for command: String) throws(ConfigurationError) {
        guard let stray = Name.allCases.first(where: { has($0) && !allowed.contains($0) }) else { return }
        throw ConfigurationError("--\(stray.rawValue) is not an option of \(command); see \(command) --help")
    }

    /// Every use of the option, in order.
    subscript(name: Name) -> [Setting] {
        values[name, default: []].map { Setting(name: "--" + name.rawValue, value: $0) }
    }

    private static func name(for code: Int32) -> Name? {
        code >= firstCode
            ? Name.allCases[Int(code - firstCode)] : letters[Character(Unicode.Scalar(UInt8(clamping: code)))]
    }

    private static func refusal(of word: String, isMissingValue: Bool) -> ConfigurationError {
        let cure = "see rondo --help"
        if isMissingValue { return ConfigurationError("\(word) needs a value; \(cure)") }
        let typed = String(word.prefix { $0 != "=" })
        let known = Name.allCases.map { "--" + $0.rawValue }
        if known.contains(typed) { return ConfigurationError("\(typed) takes no value; \(cure)") }
        return ConfigurationError("unknown option \(typed); \(suggestion(for: typed, among: known) ?? cure)")
    }
}
