"""The implementation of `Tracker` methods other than refresh."""
