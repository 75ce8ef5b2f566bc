"""Text and figures, shaped for the templates."""
