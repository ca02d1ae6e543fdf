import json
import subprocess
import sys

PROGRAM = """
import logging
from luktao.host.log_output import configure_logs

configure_logs(["1:token"])
logging.getLogger("httpx").info("POST /bot1:token/getMe")
logging.getLogger("aiohttp").warning("Lost /bot1:token/getMe")
try:
    int("what someone wrote")
except ValueError as error:
    logging.getLogger("asyncio").exception("A task failed\\nfuture: %r", error)
"""


def test_logs_are_json_with_no_token_and_nobodys_words():
    log = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stderr
    lost, failed = map(json.loads, log.splitlines())
    assert (lost["level"], lost["event"]) == ("warning", "Lost /bot[secret]/getMe")
    assert (failed["event"], failed["error"]) == ("A task failed", "ValueError")
    assert failed["trace"] == ["<string>:9 <module>"]
    assert "someone" not in log
