import Configuration
import Model
import Testing

struct FilterTests {
    let sandbox: Sandbox
    init() throws { sandbox = try Sandbox() }

    private static func output(_ filters: String) -> String {
        "audio_output {\ntype null\nname Out\nfilters \"\(filters)\"\n}\n"
    }

    @Test func anOutputGetsItsFiltersInItsOwnOrder() throws {
        let blocks = """
            filter {\nplugin FFmpeg\nname a\ngraph "volume=0.5"\n}
            filter {\nplugin route\nname "b c"\nroutes "0 > 2, 1>0"\n}
            filter {\nplugin volume\nname d\n}
            """
        let settings = try sandbox.read(Self.output("b c , d,a") + blocks)
        let expected = [SoundFilter(name: "b c", .route([1, nil, 0])), SoundFilter(name: "a", .graph("volume=0.5"))]
        #expect(settings.outputs.first?.filters == expected)
        #expect(settings.notices == [])
    }

    @Test(arguments: [
        (output("echo"), "no filter block has that name"), ("filter {\nplugin route\nname a\n}", "no output names it"),
        ("filter {\nplugin route\n}", "it has no name"),
        (output("a") + "filter {\nplugin reverb\nname a\n}", "the plugins are"),
    ])
    func aFilterThatCannotApplyGetsOneNotice(text: String, notice: String) throws {
        let notices = try sandbox.read(text).notices
        #expect(notices.count == 1)
        #expect(notices.first?.contains(notice) == true)
    }

    @Test(arguments: ["0", "0>8", "a>1", "0>1>2", ","])
    func wrongRoutesAreRefused(routes: String) {
        let text = Self.output("a") + "filter {\nplugin route\nname a\nroutes \"\(routes)\"\n}"
        #expect { try sandbox.read(text) } throws: { "\($0)".contains("pairs of channels") }
    }
}
