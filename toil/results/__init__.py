"""Output processing: slices, `select`, summaries, truncation, cursors and the envelope."""
