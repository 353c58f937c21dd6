"""Page images: their identity, where they lie, and how they are read."""
