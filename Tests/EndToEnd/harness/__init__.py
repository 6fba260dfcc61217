"""Runs rondo as a user does, beside real clients."""
