"""The panel in which a file or a pasted table is read, before a widget takes it."""
