"""The terminal app."""

import os

# A change waits for the next frame, and frames are drawn only after a change. Textual reads this as
# it is imported.
os.environ.setdefault("TEXTUAL_FPS", "240")
