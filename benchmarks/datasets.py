"""The public test datasets that the figures are measured on. docs/figures.md says where each comes from."""

NAMES = (
    "agilex-v21", "biso101-v21", "cr5-v21", "droid-v30", "franka-v30", "g1-v30", "gr1-sim-v20", "so101-novideo-v30",
    "ur-v30",
)  # fmt: skip
