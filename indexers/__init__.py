"""One module per agent: where its history lives, and how its records become events."""
