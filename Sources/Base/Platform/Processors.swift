import Dispatch
import Glibc
import Synchronization

public enum Processors {
    /// Those that are online.
    public static let count = max(sysconf(Int32(_SC_NPROCESSORS_ONLN)), 1)
}

extension Array where Element: Sendable {
    /// For work that only computes. It blocks.
    public func mapOnAllProcessors<Value: Sendable>(_ transform: @escaping @Sendable (Element) -> Value) -> [Value] {
        // Waking a thread takes as long as the work on a few elements.
        map(onThreads: Swift.min(Processors.count, 4, count / 4), transform)
    }

    /// The caller's thread is one of them. It blocks.
    public func map<Value: Sendable>(onThreads threads: Int, _ transform: @escaping @Sendable (Element) -> Value)
        -> [Value]
    {
        guard threads > 1 else { return map(transform) }
        let work = SharedWork<Value>(count: count)
        let doTheRest: @Sendable () -> Void = { [self] in
            while case let index = work.next.add(1, ordering: .relaxed).oldValue, index < count {
                let value = transform(self[index])
                work.values.withLock { $0[index] = value }
            }
        }
        let group = DispatchGroup()
        for _ in 1..<threads { DispatchQueue(label: "rondo.shared-work").async(group: group, execute: doTheRest) }
        doTheRest()
        group.wait()
        return work.values.withLock { $0.compactMap(\.self) }
    }
}

private final class SharedWork<Value: Sendable>: Sendable {
    /// The first index that no thread has taken.
    let next = Atomic(0)
    let values: Mutex<[Value?]>

    init(count: Int) { values = Mutex([Value?](repeating: nil, count: count)) }
}
