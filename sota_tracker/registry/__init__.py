"""What names mean: the metric and benchmark registry, and the corrections of a workspace."""
