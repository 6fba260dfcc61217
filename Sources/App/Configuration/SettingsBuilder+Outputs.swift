import Model
import Platform

// Outputs check their own parameters. What MPD spells in a way of its own is put into rondo's terms here.
extension SettingsBuilder {
    /// By setting, the values that MPD takes and what stands for each.
    private static let equivalents = [
        "mixer_type": ["disabled": "none"],
        "encoder": ["twolame": "lame", "null": "wave"],
    ]

    mutating func addOutput(_ block: SettingBlock) throws(ConfigurationError) {
        let name = try block.required("name")
        guard !settings.outputs.contains(where: { $0.name == name.value }) else {
            throw name.error("\"\(name.value)\" belongs to another output; give each its own")
        }
        let type = try block.required("type").value.trimmed.lowercased()
        var parameters: [String: OutputSettings.Parameter] = [:]
        for line in block.settings(besides: ["type", "name", "enabled", "filters"]) {
            parameters[line.name] = outputParameter(line)
        }
        if let line = block["filters"] { filterLines.append((settings.outputs.count, line)) }
        if type == "fifo" || type == "recorder", let path = try block["path"]?.path(in: folders) {
            parameters["path"]?.value = path.description
        }
        if parameters["equalizer"] != nil, let path = try block["equalizer"]?.path(in: folders) {
            parameters["equalizer"]?.value = path.description
        }
        if parameters["format_path"] != nil, let line = block["format_path"] {
            let pattern = try absolutePattern(line)
            parameters["format_path"]?.value = pattern
        }
        if type == "httpd" || type == "snapcast" { splitPort(in: &parameters) }
        if parameters["mixer_type"] == nil, let line = block["mixer_enabled"], try !line.boolean() {
            note("mixer_enabled \"\(line.value)\" is read as mixer_type \"none\"", at: line.origin)
            parameters["mixer_enabled"] = nil
            parameters["mixer_type"] = OutputSettings.Parameter(value: "none", origin: line.origin ?? "")
        }
        let isEnabled = try block["enabled"]?.boolean() ?? true
        settings.outputs.append(
            OutputSettings(
                type: type, name: name.value, isEnabled: isEnabled, parameters: parameters, origin: block.origin))
    }

    /// Reads the top-level `mixer_type`.
    mutating func setDefaultMixer(_ setting: Setting) throws(ConfigurationError) {
        _ = try setting.keyword(among: ["hardware", "software", "null", "none", "disabled"])
        outputDefaults["mixer_type"] = outputParameter(setting).map { (setting.name, $0) }
    }

    /// Reads `audio_output_format`.
    mutating func setDefaultFormat(_ setting: Setting) throws(ConfigurationError) {
        let parameter = outputParameter(setting)
        if let parameter, AudioFormatMask(parsing: parameter.value) == nil {
            throw setting.mismatch(#"RATE:BITS:CHANNELS, as in "48000:16:2" or "*:24:*""#)
        }
        outputDefaults["format"] = parameter.map { (setting.name, $0) }
    }

    /// Nil for a line that has no effect.
    private mutating func outputParameter(_ line: Setting) -> OutputSettings.Parameter? {
        guard !line.value.isEmpty else {
            ignore(line.name, at: line.origin, because: "it is empty")
            return nil
        }
        var value = Self.equivalents[line.name]?[line.value.trimmed.lowercased()] ?? line.value
        switch line.name {
        case "format", "audio_output_format":
            if value.split(separator: ":").contains(where: { $0.hasPrefix("dsd") }) {
                ignore(line.name, at: line.origin, because: "PCM is never converted to DSD, and DSD needs no format")
                return nil
            }
            value = Self.plainFormat(value[...])
        case "allowed_formats": value = value.split(separator: " ").map(Self.plainFormat).joined(separator: " ")
        default: break
        }
        if value != line.value { note("\(line.name) \"\(line.value)\" is read as \"\(value)\"", at: line.origin) }
        return OutputSettings.Parameter(value: value, origin: line.origin ?? "")
    }

    /// A recorder's pattern may begin with brackets. The path inside them is taken as any other is.
    private func absolutePattern(_ line: Setting) throws(ConfigurationError) -> String {
        let brackets = line.value.prefix { $0 == "[" }
        let rest = line.value.dropFirst(brackets.count)
        if rest.hasPrefix("/") { return line.value }
        let home = rest.hasPrefix("~") ? rest.prefix { $0 != "/" } : ""
        var start = line
        start.value = home.isEmpty ? "." : String(home)
        let characters = try start.path(in: folders).description
        let folder: String = characters.map { "%[]|&#".contains($0) ? "#\($0)" : "\($0)" }.joined()
        if home.isEmpty { return "\(folder)/\(line.value)" }
        return "\(brackets)\(folder)\(rest.dropFirst(home.count))"
    }

    /// "24_3" once asked for samples of three bytes.
    private static func plainFormat(_ format: Substring) -> String {
        let parts = format.split(separator: ":", omittingEmptySubsequences: false)
        return parts.map { $0 == "24_3" ? "24" : $0 }.joined(separator: ":")
    }

    /// A port in a stream's address outranks its `port` line.
    private func splitPort(in parameters: inout [String: OutputSettings.Parameter]) {
        guard let address = parameters["bind_to_address"],
            case (let host, let port?) = ListenAddress.splitPort(from: address.value[...])
        else { return }
        parameters["bind_to_address"]?.value = String(host)
        parameters["port"] = OutputSettings.Parameter(value: String(port), origin: address.origin)
    }
}
