"""The `workshop` command, the notebooks' helper and the embedded services."""
