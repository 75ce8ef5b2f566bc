"""The downloader's middlewares. `harvester.addon` gives their order."""
