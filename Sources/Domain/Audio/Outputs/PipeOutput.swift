import Codecs
import Dispatch
import Glibc
import Model
import Platform

/// Feeds raw samples to a shell command, as fast as it reads them.
struct PipeDriver: OutputDriver {
    static let entry = OutputRegistry.Entry(type: "pipe") { parameters in
        guard let command = try parameters.takeText("command", expecting: "a shell command") else {
            throw parameters.missing("command", example: "\"aplay -f cd\"")
        }
        return PipeDriver(command: command)
    }

    let command: String
    /// How long the command may run on after the end of its input.
    var graceSeconds = 30.0

    func open(_ format: AudioFormat) throws -> any OutputDevice { try PipeDevice(self, format: format) }
}

private final class PipeDevice: OutputDevice {
    let format: AudioFormat
    private var pipe: File?
    private let child: ChildProcess
    private let graceSeconds: Double
    private let exit = DispatchGroup()
    /// The rest of a frame that the pipe took only in part. It is sent even after a seek, or the reader would lose step.
    private var frameTail: [UInt8] = []

    init(_ driver: PipeDriver, format: AudioFormat) throws {
        graceSeconds = driver.graceSeconds
        self.format = format
        let (reading, writing) = try File.pipe(name: "the pipe")
        try systemCall("Failed to set up the pipe") { fcntl(writing.descriptor, F_SETFL, O_NONBLOCK) }
        pipe = writing
        child = try ChildProcess(
            "/bin/sh", arguments: ["sh", "-c", driver.command], input: reading, output: nil, leadsGroup: true)
        DispatchQueue(label: "rondo.pipe").async(group: exit) { [child] in child.wait() }
    }

    deinit {
        pipe = nil
        // The command usually ends before it is started again. One that lingers may have work left, but if it never
        // ended, each stop would leave another behind.
        guard exit.wait(timeout: .now() + 1) == .timedOut else { return }
        DispatchQueue(label: "rondo.pipe").asyncAfter(deadline: .now() + graceSeconds) { [child, exit] in
            if exit.wait(timeout: .now()) == .timedOut { child.kill() }
        }
    }

    var delay: Double { 0 }
    var readiness: Readiness { .writable(descriptor: pipe?.descriptor ?? -1) }

    func write(_ pcm: PCMBuffer, from frame: Int) throws -> Int {
        guard try sendFrameTail() else { return 0 }
        let size = format.frameSize
        let sent = try accepted { descriptor in
            pcm.withSamples(from: frame, as: UInt8.self) { Glibc.write(descriptor, $0, (pcm.frames - frame) * size) }
        }
        let (frames, extra) = sent.quotientAndRemainder(dividingBy: size)
        guard extra > 0 else { return frames }
        pcm.withSamples(from: frame + frames, as: UInt8.self) {
            frameTail.append(contentsOf: UnsafeBufferPointer(start: $0 + extra, count: size - extra))
        }
        return frames + 1
    }

    func pause() -> Bool { true }
    func resume() -> Bool { true }
    func discard() {}

    func drain() {
        guard !frameTail.isEmpty, let pipe else { return }
        var request = pollfd(fd: pipe.descriptor, events: Int16(POLLOUT), revents: 0)
        poll(&request, 1, 1000)
        _ = try? sendFrameTail()
    }

    private func sendFrameTail() throws -> Bool {
        if !frameTail.isEmpty { frameTail.removeFirst(try accepted { Glibc.write($0, frameTail, frameTail.count) }) }
        return frameTail.isEmpty
    }

    /// The number of bytes that `write` got rid of.
    private func accepted(by write: (_ descriptor: Int32) -> Int) throws -> Int {
        let count = write(pipe?.descriptor ?? -1)
        if count >= 0 || errno == EAGAIN { return max(0, count) }
        if errno == EPIPE { throw AudioError("The command has ended, or closed its input") }
        throw SystemError("Failed to write to the command", code: errno)
    }
}
