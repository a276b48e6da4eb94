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

# Tests touch none of a user's own rules, cache or store.
os.environ.pop("CADSL_PATH", None)
SCRATCH = Path(__file__).parent.parent / ".pytest_cache"
os.environ["CADSL_CACHE"] = str(SCRATCH / "cadsl")
os.environ["CADSL_DB"] = str(SCRATCH / "store.db")
