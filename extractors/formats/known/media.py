"""Sound and video, which are kept but not read."""

from extractors.types.registry import Format

FORMATS = [Format("audio/mpeg", ("mp3",)), Format("audio/x-wav", ("wav",)), Format("video/mp4", ("mp4",))]
