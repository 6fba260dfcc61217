import Model

/// An output's filters, in order. Each runs on from song to song, until the format changes.
public struct FilterChain {
    private let filters: [SoundFilter]
    private var stages: [(any FilterStage)?]
    /// Applies gain and crossfade, which come before the filters.
    private var converter = Converter()

    public init(_ filters: [SoundFilter]) {
        self.filters = filters
        stages = filters.map { _ in nil }
    }

    /// Nil while the filters hold all of it back.
    public mutating func process(_ input: ConverterInput) throws -> ConverterInput? {
        var floats = PCMBuffer()
        try converter.convert(input, to: input.format.asFloat, into: &floats)
        var sound: PCMSlice? = PCMSlice(pcm: floats, frames: 0..<floats.frames, speakers: input.main.speakers)
        for index in filters.indices where filters[index].applies(toSongOf: input.format.sample) {
            sound = try run(index, on: sound, isLast: false)
        }
        return sound.map { ConverterInput(main: $0) }
    }

    /// Gives out what the filters hold, at the end of the sound.
    public mutating func flush() throws -> ConverterInput? {
        defer { reset() }
        var sound: PCMSlice?
        for index in filters.indices { sound = try run(index, on: sound, isLast: true) }
        return sound.map { ConverterInput(main: $0) }
    }

    /// Forgets the sound so far, after a seek.
    public mutating func reset() {
        stages = filters.map { _ in nil }
        converter.reset()
    }

    private mutating func run(_ index: Int, on part: PCMSlice?, isLast: Bool) throws -> PCMSlice? {
        do {
            if let part, stages[index]?.input != part.pcm.format {
                stages[index] = try filters[index].stage(for: part)
            }
            guard let stage = stages[index] else { return part }
            var result = try part.map { try stage.process($0) } ?? PCMBuffer()
            if isLast, case let held = try stage.process(nil), !held.isEmpty { result.append(held, 0..<held.frames) }
            return result.isEmpty ? nil : PCMSlice(pcm: result, frames: 0..<result.frames, speakers: stage.speakers)
        } catch {
            throw AudioError("The filter \"\(filters[index].name)\" failed: \(error)")
        }
    }
}
