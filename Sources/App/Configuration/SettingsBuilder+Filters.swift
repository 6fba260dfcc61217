import Model

// `filter` blocks, and the `filters` lines of outputs. They may come in any order.
extension SettingsBuilder {
    mutating func addFilter(_ block: SettingBlock) throws(ConfigurationError) {
        // MPD looks at a block only if an output names it, so one that is incomplete must not stop the start.
        guard let name = block["name"]?.value.trimmed else {
            return ignore(
                "the filter block", at: block.origin, because: "it has no name by which an output could use it")
        }
        filterBlocks[String(name)] = block
    }

    mutating func connectFilters() throws(ConfigurationError) {
        var unused = filterBlocks
        for (index, line) in filterLines {
            for name in line.value.split(separator: ",").map({ String(String($0).trimmed) }) where !name.isEmpty {
                unused[name] = nil
                guard let block = filterBlocks[name] else {
                    let hint = suggestion(for: name, among: Array(filterBlocks.keys)).map { "; \($0)" } ?? ""
                    ignore("the filter \"\(name)\"", at: line.origin, because: "no filter block has that name\(hint)")
                    continue
                }
                if let kind = try filterKind(of: block) {
                    settings.outputs[index].filters.append(SoundFilter(name: name, kind))
                }
            }
        }
        for (name, block) in unused.sorted(by: { $0.key < $1.key }) {
            ignore("the filter block \"\(name)\"", at: block.origin, because: "no output names it in \"filters\"")
        }
    }

    /// Nil for a plugin that changes nothing.
    private mutating func filterKind(of block: SettingBlock) throws(ConfigurationError) -> SoundFilter.Kind? {
        let plugin = try block.required("plugin")
        switch plugin.value.trimmed.lowercased() {
        case "ffmpeg": return .graph(try block.required("graph").value)
        case "hdcd": return .hdcd
        case "normalize": return .normalize
        case "route": return .route(try block["routes"]?.routes() ?? [0, 1])
        case "null", "volume": return nil
        default:
            let known = #"the plugins are "ffmpeg", "hdcd", "normalize" and "route""#
            ignore("the filter plugin \"\(plugin.value)\"", at: plugin.origin, because: known)
            return nil
        }
    }
}

extension Setting {
    /// Reads "0>1, 1>0". For each channel of the result, gives the one that it is a copy of.
    fileprivate func routes() throws(ConfigurationError) -> [Int?] {
        let channels = 0..<AudioFormat.channelCounts.upperBound
        let refusal = mismatch(#"pairs of channels from 0 to 7, as in "0>1, 1>0""#)
        var origins: [Int?] = []
        for route in value.filter({ !$0.isWhitespace }).split(separator: ",") {
            let ends = route.split(separator: ">", omittingEmptySubsequences: false).map { Int($0) ?? -1 }
            guard ends.count == 2, ends.allSatisfy(channels.contains) else { throw refusal }
            while origins.count <= ends[1] { origins.append(nil) }
            origins[ends[1]] = ends[0]
        }
        guard !origins.isEmpty else { throw refusal }
        return origins
    }
}
