"""The bundled tables, and reading a table of your own."""
