"""OpenCode's database, which Kilo, MiMo Code and ZCode share."""
