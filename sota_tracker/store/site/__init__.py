"""The queries behind the rendered site."""
