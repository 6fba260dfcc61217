import CSystemd
import Glibc
import Platform

/// The D-Bus types that rondo speaks.
enum BusValue: Equatable, Sendable {
    case flag(Bool)
    case uint16(UInt16)
    case int32(Int32)
    case uint32(UInt32)
    case int64(Int64)
    case real(Double)
    case text(String)
    case path(String)
    case file(PassedFile)
    case list([BusValue], of: String)
    case dictionary([String: BusValue])

    static func texts(_ strings: [String]) -> BusValue { .list(strings.map(text), of: "s") }

    fileprivate var signature: String {
        switch self {
        case .flag: "b"
        case .uint16: "q"
        case .int32: "i"
        case .uint32: "u"
        case .int64: "x"
        case .real: "d"
        case .text: "s"
        case .path: "o"
        case .file: "h"
        case .list(_, let element): "a" + element
        case .dictionary: "a{sv}"
        }
    }
}

/// A file that came with a message.
struct PassedFile: Equatable, Sendable {
    let file: File

    /// The message closes its own descriptor.
    init?(copying descriptor: Int32) {
        let copy = fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
        guard copy >= 0 else { return nil }
        file = File(owning: copy, name: "a file from D-Bus")
    }

    static func == (left: PassedFile, right: PassedFile) -> Bool { left.file === right.file }
}

/// sd-bus returns a negative errno.
@discardableResult
func busCall(_ result: Int32) throws(SystemError) -> Int32 {
    guard result >= 0 else { throw SystemError("D-Bus", code: -result) }
    return result
}

/// Holds a reference to a message.
final class BusMessage {
    let handle: OpaquePointer?

    init(retaining handle: OpaquePointer?) { self.handle = sd_bus_message_ref(handle) }

    init(_ create: (inout OpaquePointer?) -> Int32) throws(SystemError) {
        var created: OpaquePointer?
        try busCall(create(&created))
        handle = created
    }

    deinit { sd_bus_message_unref(handle) }

    var member: String { sd_bus_message_get_member(handle).map { String(cString: $0) } ?? "" }
    var errorName: String? { sd_bus_message_get_error(handle)?.pointee.name.map { String(cString: $0) } }

    /// Takes the values that are left, up to the first of a type that is not basic.
    func takeValues() -> [BusValue] { Array(sequence(state: self) { $0.takeValue() }) }

    func append(_ value: BusValue) throws(SystemError) {
        switch value {
        case .flag(let flag): try appendBasic(Int32(flag ? 1 : 0), as: value)
        case .uint16(let number): try appendBasic(number, as: value)
        case .int32(let number): try appendBasic(number, as: value)
        case .uint32(let number): try appendBasic(number, as: value)
        case .int64(let number): try appendBasic(number, as: value)
        case .real(let number): try appendBasic(number, as: value)
        case .file(let passed): try appendBasic(passed.file.descriptor, as: value)
        case .text(let text), .path(let text):
            // sd-bus refuses these, and a tag may hold one.
            let valid = String(text.unicodeScalars.filter { !$0.properties.isNoncharacterCodePoint })
            try busCall(valid.withCString { sd_bus_message_append_basic(handle, Self.code(value.signature), $0) })
        case .list(let items, let element):
            try inContainer("a", of: element) { () throws(SystemError) in for item in items { try append(item) } }
        case .dictionary(let entries):
            try inContainer("a", of: "{sv}") { () throws(SystemError) in
                for (key, item) in entries {
                    try inContainer("e", of: "sv") { () throws(SystemError) in
                        try append(.text(key))
                        try inContainer("v", of: item.signature) { () throws(SystemError) in try append(item) }
                    }
                }
            }
        }
    }

    private static func code(_ type: String) -> CChar { type.utf8CString[0] }

    private func appendBasic(_ number: some BitwiseCopyable, as value: BusValue) throws(SystemError) {
        try busCall(
            withUnsafeBytes(of: number) {
                sd_bus_message_append_basic(handle, Self.code(value.signature), $0.baseAddress)
            })
    }

    private func inContainer(_ type: String, of content: String, _ fill: () throws(SystemError) -> Void)
        throws(SystemError)
    {
        try busCall(sd_bus_message_open_container(handle, Self.code(type), content))
        try fill()
        try busCall(sd_bus_message_close_container(handle))
    }

    private func takeValue() -> BusValue? {
        var type: CChar = 0
        guard sd_bus_message_peek_type(handle, &type, nil) > 0 else { return nil }
        func read<Value: BitwiseCopyable>(_ initial: Value) -> Value? {
            var value = initial
            return withUnsafeMutableBytes(of: &value) { sd_bus_message_read_basic(handle, type, $0.baseAddress) } > 0
                ? value : nil
        }
        func text() -> String? { read(UnsafePointer<CChar>?.none)?.map { String(cString: $0) } }
        switch Unicode.Scalar(UInt8(truncatingIfNeeded: type)) {
        case "b": return read(Int32.zero).map { .flag($0 != 0) }
        case "i": return read(Int32.zero).map(BusValue.int32)
        case "u": return read(UInt32.zero).map(BusValue.uint32)
        case "x": return read(Int64.zero).map(BusValue.int64)
        case "d": return read(Double.zero).map(BusValue.real)
        case "s": return text().map(BusValue.text)
        case "o": return text().map(BusValue.path)
        case "h": return read(Int32.zero).flatMap(PassedFile.init).map(BusValue.file)
        default: return nil
        }
    }
}
