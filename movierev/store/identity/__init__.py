"""Which film each row is about. The rules are in docs/warehouse.md."""
