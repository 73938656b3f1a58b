// A source with no code must not get in the way.
