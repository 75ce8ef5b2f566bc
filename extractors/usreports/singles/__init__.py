"""Files that hold one decision: slip opinions, and the per-case files of libraries."""
