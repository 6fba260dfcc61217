import Model
import SongLists

// Options, outputs and volume.
extension PartitionState {
    /// With `alwaysAnnounce`, clients hear of it even if nothing changes, as MPD has it for fades and ReplayGain.
    public mutating func setOptions(alwaysAnnounce: Bool = false, _ change: (inout PlaybackOptions) -> Void) {
        let old = options
        change(&options)
        if options != old || alwaysAnnounce { changes.insert(.options) }
        if options != old { mustBeStored = true }
        guard options.isRandom != old.isRandom else { return }
        if options.isRandom, transport == .stop { current = nil }
        resetOrder()
    }

    mutating func resetOrder() {
        guard options.isRandom else {
            order = nil
            return
        }
        order = RandomOrder(queue.entries, first: currentEntry?.id, seed: random.next())
    }

    /// The mean over the outputs that have a mixer.
    public var volume: Int? {
        let volumes = outputs.lazy.filter(\.isPresent).compactMap(\.volume)
        return volumes.isEmpty ? nil : volumes.reduce(0, +) / volumes.count
    }

    public mutating func setVolume(_ percent: Int) throws(PlaybackError) {
        guard volume != nil else { throw .noMixer }
        for index in outputs.indices where outputs[index].isPresent && outputs[index].volume != nil {
            outputs[index].volume = percent
        }
        changes.insert(.mixer)
    }

    public func output(_ id: Int) throws(PlaybackError) -> OutputSlot {
        guard outputs.indices.contains(id), outputs[id].isPresent else { throw .unknownOutput }
        return outputs[id]
    }

    public mutating func setOutput(_ id: Int, isEnabled: Bool) throws(PlaybackError) {
        guard try output(id).isEnabled != isEnabled else { return }
        outputs[id].isEnabled = isEnabled
        changes.insert(outputs[id].volume == nil ? .output : [.output, .mixer])
        mustBeStored = true
    }

    /// The output has checked it.
    public mutating func setOutput(_ id: Int, attribute name: String, to attribute: OutputSlot.Attribute)
        throws(PlaybackError)
    {
        _ = try output(id)
        outputs[id].attributes[name] = attribute
        changes.insert(.output)
        mustBeStored = true
    }

    /// Takes over an output from another partition.
    mutating func receive(_ slot: OutputSlot) {
        if let index = outputs.firstIndex(where: { $0.name == slot.name }) {
            outputs[index] = slot
        } else {
            outputs.append(slot)
        }
        changes.insert([.output, .mixer])
        mustBeStored = true
    }

    mutating func release(outputNamed name: Text) {
        for index in outputs.indices where outputs[index].name == name { outputs[index].isPresent = false }
        changes.insert([.output, .mixer])
    }
}
