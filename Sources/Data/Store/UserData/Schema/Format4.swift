extension UserDataSchema {
    /// What `outputset` has changed is kept.
    static let format4: StaticString = """
        CREATE TABLE output_attribute (
            output TEXT, name TEXT, value TEXT NOT NULL, configured TEXT NOT NULL, PRIMARY KEY (output, name)
        ) STRICT, WITHOUT ROWID;
        """
}
