import CALSA
import Codecs

/// What ALSA is to open: a name from its configuration, or a sound server's plugin with settings of our own.
enum ALSAEndpoint: Sendable {
    struct Plugin: Sendable {
        let type: String
        let title: String
        /// The Debian package that holds it.
        let package: String
        var settings: [String: String] = [:]
    }

    case named(String)
    case plugin(Plugin)

    private static let pluginName = "rondo"

    func openPCM(mode: Int32) throws -> OpaquePointer {
        try open(section: "pcm") { handle, name, configuration in
            guard configuration == nil else {
                return snd_pcm_open_lconf(&handle, name, SND_PCM_STREAM_PLAYBACK, mode, configuration)
            }
            let code = snd_pcm_open(&handle, name, SND_PCM_STREAM_PLAYBACK, mode)
            // ALSA reads the definitions of only those cards that are there when it first looks.
            if code < 0 { snd_config_update_free_global() }
            return code
        }
    }

    func openControls() throws -> OpaquePointer {
        try open(section: "ctl") { handle, name, configuration in
            configuration == nil
                ? snd_ctl_open(&handle, name, SND_CTL_NONBLOCK)
                : snd_ctl_open_lconf(&handle, name, SND_CTL_NONBLOCK, configuration)
        }
    }

    func check(_ code: Int32) throws { if code < 0 { throw error(code) } }

    func error(_ code: Int32) -> any Error {
        // The kernel gives the last of these for a stream whose card has gone.
        if case .named = self, [ENOENT, ENODEV, ENXIO, EBADFD].contains(-code) {
            return AbsentDevice(description: "\(self) is missing or unplugged; \"aplay -L\" lists the devices")
        }
        let cause =
            switch (self, -code) {
            case (.plugin(let plugin), ENOENT), (.plugin(let plugin), ENXIO):
                "needs its ALSA plugin; install \(plugin.package)"
            case (_, ECONNREFUSED), (_, EHOSTDOWN): "cannot be reached; check that the sound server runs for this user"
            case (_, EBUSY), (_, EAGAIN): "is in use by another program"
            case (.named, EACCES), (.named, EPERM): "may not be used; add this user to the group \"audio\""
            default: "failed: \(String(cString: snd_strerror(code)))"
            }
        return AudioError("\(self) \(cause)")
    }

    private func open(
        section: String, _ open: (inout OpaquePointer?, _ name: String, _ configuration: OpaquePointer?) -> Int32
    ) throws -> OpaquePointer {
        rondo_alsa_silence()
        var handle: OpaquePointer?
        switch self {
        case .named(let name):
            try check(open(&handle, name, nil))
        case .plugin(let plugin):
            var top: OpaquePointer?
            try check(snd_config_top(&top))
            defer { snd_config_delete(top) }
            try define(plugin, in: section, of: top)
            try check(open(&handle, Self.pluginName, top))
        }
        guard let handle else { throw error(-ENODEV) }
        return handle
    }

    /// Node by node, so that a setting is never read as ALSA's syntax.
    private func define(_ plugin: Plugin, in section: String, of top: OpaquePointer?) throws {
        func add(to parent: OpaquePointer?, _ make: (inout OpaquePointer?) -> Int32) throws -> OpaquePointer? {
            var node: OpaquePointer?
            try check(make(&node))
            try check(snd_config_add(parent, node))
            return node
        }
        let definition = try [section, Self.pluginName].reduce(top) { (parent, name: String) in
            try add(to: parent) { snd_config_make_compound(&$0, name, 0) }
        }
        for (name, value) in [("type", plugin.type)] + plugin.settings.map({ ($0, $1) }) {
            _ = try add(to: definition) { snd_config_imake_string(&$0, name, value) }
        }
    }
}

extension ALSAEndpoint: CustomStringConvertible {
    var description: String {
        switch self {
        case .named(let name): "ALSA device \"\(name)\""
        case .plugin(let plugin): plugin.title
        }
    }
}
