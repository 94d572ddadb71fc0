"""redcar's native code and its command. They lie outside `redcar` so that the command starts without NumPy."""
