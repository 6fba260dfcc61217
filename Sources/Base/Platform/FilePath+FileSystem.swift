import CLinux

// What kind of file system a path is on. These may block.
extension FilePath {
    /// NFS, SMB, CIFS, SMB2, FUSE, 9P, Ceph and AFS.
    private static let remoteTypes: Set<UInt32> = [
        0x6969, 0x517B, 0xFF53_4D42, 0xFE53_4D42, 0x6573_5546, 0x0102_1997, 0x00C3_6400, 0x5346_414F,
    ]

    /// Whether another machine or program can change it without raising an event here.
    public var mayChangeUnnoticed: Bool { Self.remoteTypes.contains(withCString { rondo_file_system_type($0) }) }

    /// False for a network share and for a cloud's folder. NTFS and exFAT disks may come through FUSE as those do, but
    /// have a device of their own.
    public var isOnLocalDisk: Bool {
        let majorNumberBits: UInt = 0xFFF00
        return !mayChangeUnnoticed || ((try? status().device) ?? 0) & majorNumberBits != 0
    }
}

extension File {
    /// As that of its path.
    public var isOnLocalDisk: Bool {
        withExtendedLifetime(self) { FilePath("/proc/self/fd/\(descriptor)").isOnLocalDisk }
    }
}
