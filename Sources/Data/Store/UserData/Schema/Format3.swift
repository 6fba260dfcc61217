extension UserDataSchema {
    static let format3: StaticString = """
        -- `rules` is JSON, as in an .nsp file.
        CREATE TABLE smart_playlist (
            user INTEGER, name TEXT, rules TEXT NOT NULL, modified INTEGER NOT NULL, PRIMARY KEY (user, name)
        ) STRICT;
        """
}
