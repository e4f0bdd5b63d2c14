"""On a test's PYTHONPATH: a Ray worker that opens a named file dies or hangs, as under a broken decoder."""

import os
import signal
import sys
import time


def _on_open(event, arguments):
    if event == "open" and str(arguments[0]).endswith(".mp4"):
        if os.environ["DIES_ON"] in str(arguments[0]):
            os.kill(os.getpid(), signal.SIGKILL)
        if os.environ["HANGS_ON"] in str(arguments[0]):
            time.sleep(600)


if "default_worker.py" in " ".join(sys.orig_argv):
    sys.addaudithook(_on_open)
