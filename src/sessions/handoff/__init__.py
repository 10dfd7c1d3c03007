"""Packets: what another agent, or the same one after a compaction, needs to carry on."""
