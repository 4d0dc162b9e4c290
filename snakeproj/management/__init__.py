"""The commands, which only translate and compose."""
