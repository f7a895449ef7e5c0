"""Save and see: a server that follows its folder, and what the terminal shows of it."""
