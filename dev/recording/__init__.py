"""Records what a real pretix answers to a typical call of each tool, for `cargo test`."""
