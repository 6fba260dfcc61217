import Model
import Testing

@testable import Matching

@Suite struct FoldingTests {
    @Test(arguments: UInt64(0)..<5) func theTablesFoldAsICUDoes(seed: UInt64) throws {
        var random = SeededGenerator(seed: seed)
        for _ in 0..<3000 {
            let scalars = (0..<4).compactMap { _ in Unicode.Scalar(UInt32.random(in: 0x20..<0x540, using: &random)) }
            let string = String(String.UnicodeScalarView(scalars))
            let bytes = Array(string.utf8)
            let (withoutCase, withoutAccents) = (Folding.ignoringCase(bytes.span), Folding.ignoringAccents(bytes.span))
            try #require(
                withoutCase == Folding.foldCase(string) && withoutAccents == Folding.foldAccents(string), "\(scalars)")
        }
    }
}
