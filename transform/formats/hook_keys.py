"""This module names the keys under which an entry of a settings file says what it does."""

PROGRAM_KEYS = "command", "bash", "powershell", "windows", "linux", "osx"
"""Each of these holds a program to run."""
REQUEST_KEYS = "url", "prompt"
"""Each of these holds a request to a server or to the model."""
