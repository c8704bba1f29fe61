"""Rules, skills, commands, subagents and instructions, read from and written as files."""
