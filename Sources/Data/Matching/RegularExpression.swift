import CPCRE2
import Model

/// A filter that cannot be evaluated.
public struct PatternError: Error, CustomStringConvertible {
    static let tooSlow = PatternError(
        description: "The search is over the limit of \(SongMatcher.timeLimit.components.seconds) s of work")

    public let description: String
}

extension PatternError {
    fileprivate init(_ context: String, code: Int32) {
        var message = [UInt8](repeating: 0, count: 256)
        let size = max(0, Int(pcre2_get_error_message_8(code, &message, message.count)))
        description = context + ": " + String(decoding: message[..<size], as: UTF8.self)
    }
}

/// A PCRE2 pattern. Matching only reads the pattern and its limits, so threads may share them.
final class RegularExpression: @unchecked Sendable {
    /// The memory in which one thread matches.
    final class Scratch {
        fileprivate let data = pcre2_match_data_create_8(1, nil)

        deinit { pcre2_match_data_free_8(data) }
    }

    /// Far more than a sound pattern needs for one tag, and about a millisecond of work.
    private static let matchLimit: UInt32 = 200_000

    private let code: OpaquePointer
    private let limits: OpaquePointer?
    /// False where the system forbids making machine code.
    private let isCompiled: Bool

    init(_ pattern: Text, ignoresCase: Bool) throws(PatternError) {
        let options =
            PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C
            | (ignoresCase ? PCRE2_CASELESS : 0)
        var (error, offset): (Int32, Int) = (0, 0)
        guard let code = pcre2_compile_8(pattern.bytes + [0], pattern.bytes.count, options, &error, &offset, nil) else {
            throw PatternError("Error in regex at offset \(offset)", code: error)
        }
        self.code = code
        pcre2_jit_compile_8(code, UInt32(PCRE2_JIT_COMPLETE))
        var compiledSize = 0
        pcre2_pattern_info_8(code, UInt32(PCRE2_INFO_JITSIZE), &compiledSize)
        isCompiled = compiledSize > 0
        limits = pcre2_match_context_create_8(nil)
        pcre2_set_match_limit_8(limits, Self.matchLimit)
    }

    deinit {
        pcre2_match_context_free_8(limits)
        pcre2_code_free_8(code)
    }

    func matches(_ text: Span<UInt8>, scratch: Scratch) throws(PatternError) -> Bool {
        let result = text.withUnsafeBufferPointer { text in
            // The direct call leaves out checks that take longer than most matches, such as that for a null pointer.
            isCompiled && !text.isEmpty
                ? pcre2_jit_match_8(code, text.baseAddress, text.count, 0, 0, scratch.data, limits)
                : pcre2_match_8(code, text.baseAddress, text.count, 0, 0, scratch.data, limits)
        }
        guard result >= PCRE2_ERROR_NOMATCH else { throw PatternError("The regex is too costly", code: result) }
        return result >= 0
    }
}
