import Glibc

extension FilePath {
    /// Writes a file that only this user can read. It is whole and on the disk when this returns.
    public func replaceSecret(with content: [UInt8]) throws(SystemError) {
        let draft = adding(".partial")
        let file = try File(draft, flags: O_WRONLY | O_CREAT | O_TRUNC, mode: 0o600)
        try file.write(content)
        try file.synchronize()
        try draft.rename(to: self)
        try parent.synchronize()
    }
}
