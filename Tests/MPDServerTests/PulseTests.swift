import Platform
import Testing

@testable import Library

@Suite struct PulseTests {
    @Test func workThatHangsIsGivenUpAndCancelled() async {
        let wasCancelled = Latch<Bool>()
        let value = await Pulse().watch(patience: .milliseconds(10)) {
            try? await Task.sleep(for: .seconds(3600))
            wasCancelled.open(with: Task.isCancelled)
            return 1
        }
        #expect(value == nil)
        #expect(await wasCancelled.wait(atMost: .seconds(60)) == true)
    }

    @Test func workThatEndsGivesItsValue() async {
        #expect(await Pulse().watch(patience: .seconds(60)) { 1 } == 1)
    }
}
