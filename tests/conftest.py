import os
from pathlib import Path

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# Tests neither read a user's own rules nor fill the user's cache.
os.environ.pop("CADSL_PATH", None)
os.environ["CADSL_CACHE"] = str(Path(__file__).parent.parent / ".pytest_cache" / "cadsl")
