"""The `drnim` command."""
