"""The Parquet lake: layout, atomic commits, snapshots and manifests."""
