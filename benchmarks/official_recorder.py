"""Records with LeRobot's own writer, and is killed on request. It runs in LeRobot's Python, and imports no rayqc.

Each line of its input is a job, as JSON. It prints a line when a save has returned, and one when the job is over.
"""

import json
import os
import signal
import sys
import time
from contextlib import suppress

import av
import numpy as np
from lerobot.datasets.lerobot_dataset import LeRobotDataset

JOINTS = [f"joint_{number}.pos" for number in range(6)]


def footage_of(path, width, height):
    with av.open(path) as container:
        frames = (frame for frame, _ in zip(container.decode(video=0), range(600), strict=False))
        return [frame.to_ndarray(width=width, height=height, format="rgb24") for frame in frames]


def record(root, footage, lengths, cameras, is_streaming=False, rolls_over=False, pause_s=0, **_):
    keys = [f"observation.images.camera_{number}" for number in range(cameras)]
    features = {key: {"dtype": "float32", "shape": (6,), "names": JOINTS} for key in ("observation.state", "action")}
    features["next.done"] = {"dtype": "bool", "shape": (1,), "names": None}
    picture = {"dtype": "video", "shape": footage[0].shape, "names": ["height", "width", "channels"]}
    features |= {key: dict(picture) for key in keys}
    sizes = {"data_files_size_in_mb": 0.008, "video_files_size_in_mb": 0.1} if rolls_over else {}
    dataset = LeRobotDataset.create(
        "any/name", 30, features, root, streaming_encoding=is_streaming, encoder_queue_maxsize=1000, **sizes
    )
    for number, length in enumerate(lengths):
        random = np.random.default_rng(number)
        phases, start = random.uniform(0, 6, 6), int(random.integers(len(footage)))
        # Every third take is first recorded in part and discarded.
        for rows in [length // 2] * (number % 3 == 2) + [length]:
            dataset.clear_episode_buffer()
            for row in range(rows):
                action, state = (np.sin(phases + (row - lag) / 20).astype(np.float32) for lag in (0, 2))
                frame = {"action": action, "observation.state": state, "next.done": np.array([row == rows - 1])}
                for place, key in enumerate(keys):
                    at = abs((start + row + 150 * place) % (2 * len(footage) - 2) - len(footage) + 1)
                    frame[key] = np.roll(footage[at], 7 * number, 1)
                dataset.add_frame(frame | {"task": f"Move block {number % 2}."})
        dataset.save_episode()
        print("saved", number, time.time(), flush=True)
        time.sleep(pause_s)
    dataset.finalize()


if __name__ == "__main__":
    os.environ["SVT_LOG"] = "0"
    pictures = footage_of(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
    for job in map(json.loads, sys.stdin):
        started = time.time()
        if not (child := os.fork()):
            os.setsid()
            record(footage=pictures, **job)
            os._exit(0)
        if "kill_after_s" in job:
            time.sleep(job["kill_after_s"])
            with suppress(ProcessLookupError):
                os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)
        print("over", 0, time.time() - started, flush=True)
