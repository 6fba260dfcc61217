import Codecs
import Helpers
import Model
import Platform
import Tags
import Testing

struct TagReaderTests {
    private let studio: Studio
    private let song: InputOpener

    init() throws {
        studio = try Studio()
        song = InputOpener(try studio.record("a.flac", "-metadata title=One -bitexact"))
    }

    /// A reader whose helpers misbehave when asked about a file whose suffix says so, and otherwise pass on to real ones.
    /// They note their process ids in the file "started".
    private func faultyReader(deadline: Duration = .seconds(600)) throws -> TagReader {
        let script = """
            #!/usr/bin/python3
            import os, resource, socket, subprocess, sys, threading, time
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            # `swift test` waits for whatever holds its output open, as a hung helper would after a failure.
            os.dup2(1, 2)
            print(os.getpid(), file=open("\(studio["started"])", "a"), flush=True)
            server, (near, far) = socket.socket(fileno=0), socket.socketpair()
            subprocess.Popen(["\(Studio.rondo)", *sys.argv[1:]], stdin=far)
            def relay():
                while reply := near.recv(65536): os.write(0, reply)
            threading.Thread(target=relay, daemon=True).start()
            while header := socket.recv_fds(server, 4, 32):
                size, files = header[:2]
                if not size: break
                request = size + server.recv(int.from_bytes(size, "little"), socket.MSG_WAITALL)
                if b"@crash" in request: os.abort()
                if b"@hang" in request: time.sleep(600)
                if b"@huge" in request: os.write(0, b"\\xff" * 4)
                if b"@garbage" in request: os.write(0, b"\\1\\0\\0\\0\\x7e")
                while b"@flood" in request: os.write(0, b"\\1\\0\\0\\0\\6")
                while b"@stall" in request: os.write(0, b"\\1\\0\\0\\0\\x08"), time.sleep(0.1)
                socket.send_fds(near, [request], files)
            """
        return TagReader(helper: try studio.write("helper", script.utf8), deadline: deadline)
    }

    private func faulty(_ fault: Text) -> InputOpener {
        InputOpener(in: studio[""]) { [studio] in MediaFile(try File(reading: studio["a.flac"]), suffix: fault) }
    }

    private func startedHelpers() -> [FilePath] {
        ((try? studio.bytes("started")) ?? []).split(separator: 10).map { FilePath(bytes: Array("/proc/".utf8) + $0) }
    }

    private func waitUntil(_ condition: () -> Bool) async throws {
        for _ in 0..<3000 where !condition() { try await Task.sleep(for: .milliseconds(20)) }
        try #require(condition())
    }

    private func outcomes(_ results: [Result<Metadata, TagError>]) -> [String] {
        results.map {
            switch $0 {
            case .success(let metadata): metadata.tags.map(\.value.string).joined()
            case .failure(let error): error.isTransient ? "transient" : "bad"
            }
        }
    }

    @Test func moreBatchesThanHelpersAreAnsweredInOrder() async throws {
        let reader = TagReader(helper: Studio.rondo)
        let paths = [song, InputOpener(studio["missing"]), InputOpener(try studio.write("empty.mp3", [])), song]
        let batches = (0..<3 * reader.parallelism).map { _ in Task { await reader.metadata(of: paths) } }
        for batch in batches { #expect(outcomes(await batch.value) == ["One", "transient", "bad", "One"]) }
        #expect(try await reader.metadata(of: [song]).first?.get() == studio.metadata("a.flac"))
    }

    @Test func commentsAndLargePicturesArrive() async throws {
        let reader = TagReader(helper: Studio.rondo)
        #expect(try await reader.picture(of: song) == nil)
        try studio.tag("a.flac", "p = flac.Picture(); p.mime = 'image/x'; p.data = bytes(2000000); f.add_picture(p)")
        #expect(
            try await reader.picture(of: song)
                == Picture(mimeType: "image/x", data: .init(repeating: 0, count: 2_000_000)))
        #expect(try await reader.comments(of: song).map { "\($0.name)=\($0.value)" } == ["title=One"])
    }

    @Test(arguments: ["@crash", "@huge", "@garbage", "@flood"] as [Text]) func aBadFileFailsAlone(fault: Text)
        async throws
    {
        #expect(outcomes(try await faultyReader().metadata(of: [song, faulty(fault), song])) == ["One", "bad", "One"])
    }

    @Test func aHungHelperIsEnded() async throws {
        let result = try await faultyReader(deadline: .seconds(1)).metadata(of: [faulty("@hang")])
        #expect(outcomes(result) == ["bad"])
        try await waitUntil { startedHelpers().allSatisfy { (try? $0.status()) == nil } }
    }

    @Test func aFileThatStallsIsNotBlamed() async throws {
        let result = try await faultyReader(deadline: .seconds(3)).metadata(of: [faulty("@stall")])
        #expect(outcomes(result) == ["transient"])
    }

    @Test func aStuckScanDelaysNoClientAndCanBeCancelled() async throws {
        let reader = try faultyReader()
        let mostHelpers = TagReader.parallelismOnShares + reader.parallelism
        let scans = (0...mostHelpers).map { _ in Task { await reader.metadata(of: [faulty("@hang"), song]) } }
        try await waitUntil { startedHelpers().count == mostHelpers }
        #expect(try await reader.comments(of: song).count == 1)
        for scan in scans { scan.cancel() }
        for scan in scans { #expect(outcomes(await scan.value) == ["transient", "transient"]) }
        #expect(outcomes(await reader.metadata(of: [song])) == ["One"])
    }

    @Test(arguments: [true, false]) func idleHelpersEnd(onRequest: Bool) async throws {
        let reader = try faultyReader()
        _ = await reader.metadata(of: [song])
        let helper = try #require(startedHelpers().first)
        if onRequest { await reader.releaseHelpers() } else { try await waitUntil { (try? helper.status()) == nil } }
        #expect((try? helper.status()) == nil)
        #expect(outcomes(await reader.metadata(of: [song])) == ["One"])
    }

    @Test(arguments: ["/nonexistent", "/bin/false"] as [FilePath])
    func aHelperThatDoesNotStartBlamesNoFile(program: FilePath) async {
        #expect(outcomes(await TagReader(helper: program).metadata(of: [song, song])) == ["transient", "transient"])
    }
}

extension InputOpener {
    init(_ path: FilePath) { self.init(in: path.parent) { try MediaFile(opening: path) } }
}
