"""The Supreme Court's site."""
