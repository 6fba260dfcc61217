import Model

extension SettingsBuilder {
    /// MPD's plugin blocks, each with the reason why it has no effect.
    private static let pluginBlocks = [
        "decoder": "rondo chooses a decoder by the content of the file",
        "input": "rondo has no input plugins",
        "input_cache": "rondo leaves caching to the system",
        "archive_plugin": "rondo does not look inside archives",
        "resampler": "rondo resamples with libsoxr",
        "neighbors": "rondo leaves network shares to the system",
    ]

    static var blockNames: Set<String> {
        Set(pluginBlocks.keys).union(["audio_output", "database", "filter", "partition", "playlist_plugin", "source"])
    }

    mutating func apply(_ block: SettingBlock) throws(ConfigurationError) {
        try block.refuseStrayAccessSettings()
        switch block.name {
        case "audio_output": try addOutput(block)
        case "filter": try addFilter(block)
        case "partition": try addPartition(block)
        case "source": try addSource(block)
        case "database": try setDatabase(block)
        case "playlist_plugin": try setPlaylistPlugin(block)
        default:
            if block.name == "decoder", try setSynthesizer(block) { return }
            guard let reason = Self.pluginBlocks[block.name] else {
                let cure =
                    Self.settingNames.contains(block.name)
                    ? "write \(block.name) \"VALUE\"" : suggestion(for: block.name, among: Self.blockNames)
                throw ConfigurationError("unknown block \"\(block.name)\"; \(cure ?? "remove it")", at: block.origin)
            }
            let plugin = (block["plugin"] ?? block["name"]).map { " \"\($0.value)\"" } ?? ""
            ignore("the \(block.name) block\(plugin)", at: block.origin, because: reason)
        }
    }

    private mutating func addPartition(_ block: SettingBlock) throws(ConfigurationError) {
        ignoreSettings(of: block, besides: ["name"])
        let setting = try block.required("name")
        let name = Text(setting.value)
        guard name.bytes.allSatisfy({ $0.isLetter || $0.isDigit || $0 == "-" || $0 == "_" }) else {
            throw setting.mismatch(#"made of letters, digits, "-" and "_""#)
        }
        if name != "default", !settings.partitions.contains(name) { settings.partitions.append(name) }
    }

    private mutating func addSource(_ block: SettingBlock) throws(ConfigurationError) {
        // MPD has no such block, so a line that is unknown here is a mistake, and no leftover.
        let known = ["name", "folder"]
        if let stray = block.settings(besides: known).first {
            throw stray.error(
                "is unknown in a source block; \(suggestion(for: stray.name, among: known) ?? "remove it")")
        }
        let name = try block.required("name")
        let folder = try block.required("folder").path(in: folders)
        guard settings.sources.updateValue(folder, forKey: Text(name.value)) == nil else {
            throw name.error("is that of another source; give each its own")
        }
    }

    private mutating func setDatabase(_ block: SettingBlock) throws(ConfigurationError) {
        let plugin = try block["plugin"]?.keyword(among: ["simple", "proxy", "upnp"]) ?? "simple"
        guard plugin == "simple" else {
            ignore("the database block \"\(plugin)\"", at: block.origin, because: "rondo indexes the music itself")
            return
        }
        ignoreSettings(of: block, besides: ["plugin", "path", "cache_directory", "compress", "hide_playlist_targets"])
        settings.databaseFile = try block.required("path").path(in: folders)
        settings.cueSheets.hidesImages = try block["hide_playlist_targets"]?.boolean() ?? true
    }

    private mutating func setPlaylistPlugin(_ block: SettingBlock) throws(ConfigurationError) {
        let name = block["name"]?.value ?? ""
        guard name.trimmed.lowercased() == "cue" else {
            ignore("the playlist_plugin block \"\(name)\"", at: block.origin, because: "only \"cue\" has settings")
            return
        }
        ignoreSettings(of: block, besides: ["name", "enabled", "as_directory"])
        settings.cueSheets.isEnabled = try block["enabled"]?.boolean() ?? true
        settings.cueSheets.listsTracks = try block["as_directory"]?.boolean() ?? true
    }

    mutating func ignoreSettings(of block: SettingBlock, besides known: [String]) {
        for stray in block.settings(besides: known) {
            let hint = suggestion(for: stray.name, among: known).map { "; \($0)" } ?? ""
            ignore(stray.name, at: stray.origin, because: "a \(block.name) block has no such setting\(hint)")
        }
    }
}
