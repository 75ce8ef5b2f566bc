"""Scrapy's settings. Harvester's own are in `config`; harvester.toml and `-s` override both."""

BOT_NAME = "harvester"
SPIDER_MODULES = ["harvester.spiders"]
COMMANDS_MODULE = "harvester.crawling.commands"

ADDONS = {"harvester.addon.Harvester": 0}

# Politeness. Each source has its own DOWNLOAD_DELAY, which `crawling.http.gate` holds as a floor.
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
# The longest silence, in seconds: a download that keeps flowing is never cut.
DOWNLOAD_TIMEOUT = 90
# For listings, which are held in memory. Documents have HARVESTER_MAX_FILE_SIZE.
DOWNLOAD_MAXSIZE = 128 * 1024**2

# Each of these would drop or swap a request without a word. `crawling.frontier.repeats` ends loops.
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
