"""Scrapy's settings. Harvester's own are in `config`; harvester.toml and `-s` override both."""

from typing import Any

BOT_NAME = "harvester"
SPIDER_MODULES = ["harvester.spiders"]
COMMANDS_MODULE = "harvester.crawling.commands"

ITEM_PIPELINES = {
    "pipelines.ledger.Ledger": 100,
    "pipelines.repair.Repair": 150,
    "pipelines.download.Download": 200,
    "pipelines.verify.Verify": 300,
    "pipelines.extract.Extract": 400,
    "pipelines.describe.Describe": 500,
    "pipelines.derive.Derive": 550,
    "pipelines.record.Record": 600,
}
SPIDER_MIDDLEWARES = {
    "harvester.crawling.frontier.listings.ListingMiddleware": 10,
    "scrapy.spidermiddlewares.depth.DepthMiddleware": None,
}
DOWNLOADER_MIDDLEWARES = {
    "harvester.crawling.http.redirects.CrossHostMiddleware": 90,
    "scrapy.downloadermiddlewares.robotstxt.RobotsTxtMiddleware": None,
    "harvester.crawling.http.robots.RobotsMiddleware": 100,
    "scrapy.downloadermiddlewares.retry.RetryMiddleware": None,
    "harvester.crawling.http.retry.RetryMiddleware": 550,
    "harvester.crawling.http.redirects.ErrorPageMiddleware": 650,
}
# Remote content may lead to http(s) and nowhere else.
DOWNLOAD_HANDLERS: dict[str, Any] = dict.fromkeys(["data", "file", "ftp", "s3"])
DOWNLOAD_HANDLERS |= dict.fromkeys(["http", "https"], "harvester.crawling.http.handler.StreamingHandler")

# Politeness. Each source has its own DOWNLOAD_DELAY, which `crawling.gate` holds as a floor.
ROBOTSTXT_OBEY = True
ROBOTSTXT_USER_AGENT = "Harvester"
AUTOTHROTTLE_ENABLED = True
AUTOTHROTTLE_START_DELAY = 0
AUTOTHROTTLE_TARGET_CONCURRENCY = 2
CONCURRENT_REQUESTS = 128
CONCURRENT_REQUESTS_PER_DOMAIN = 2

# Safety. Both consoles listen on a port and run Python code.
DOWNLOAD_VERIFY_CERTIFICATES = True
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
COOKIES_ENABLED = False
# The longest silence, in seconds: a download that keeps flowing is never cut.
DOWNLOAD_TIMEOUT = 90
# For listings, which are held in memory. Documents have HARVESTER_MAX_FILE_SIZE.
DOWNLOAD_MAXSIZE = 128 * 1024**2

# Each of these would drop or swap a request without a word.
DUPEFILTER_CLASS = "scrapy.dupefilters.BaseDupeFilter"
METAREFRESH_ENABLED = False
URLLENGTH_LIMIT = 0

# Listings are entered in the order in which spiders yield them. Documents come from the feeder instead.
CONCURRENT_ITEMS = 1
SCHEDULER_MEMORY_QUEUE = "scrapy.squeues.FifoMemoryQueue"

FEED_EXPORT_ENCODING = "utf-8"
LOG_LEVEL = "INFO"
LOG_FORMAT = "%(asctime)s %(levelname)s: %(message)s"
LOGSTATS_INTERVAL = 0
STATS_DUMP = False
DOWNLOADER_STATS = False
