"""Times kinematics, and scores reprojection on footage that MuJoCo renders. Needs the extras `test` and `vision`."""

import argparse
import os
import tempfile
import tomllib
from contextlib import chdir, closing
from pathlib import Path

import numpy as np

import rayqc
from tests.support.arm import CAMERA, SIZE, Simulation, configure, joint_path, write_dataset, write_urdf
from tests.support.helpers import faults, rows

RULE = "rule = 'reprojection-mismatch'"


class Rendering(Simulation):
    """With light and shade, as a segmenter needs. It takes OSMesa."""

    def film(self, path, mask_every):
        """Each picture, and for some the robot's mask."""
        with closing(self.mujoco.Renderer(self.model, *SIZE[::-1])) as renderer:
            for row, joints in enumerate(path):
                renderer.update_scene(self._move(joints), camera=0)
                picture, mask = np.ascontiguousarray(renderer.render()[..., ::-1]), None
                if row % mask_every == 0:
                    renderer.enable_segmentation_rendering()
                    shapes = renderer.render()[..., 0]
                    renderer.disable_segmentation_rendering()
                    mask = np.uint8(255) * ((shapes >= 0) & (self.model.geom_group[shapes] == 1))
                yield picture, mask


def kinematics(urdf):
    simulation = Rendering(urdf)
    takes = [(path, simulation.poses(path)) for path in (joint_path(episode, 1000) for episode in range(20))] * 50
    write_dataset(Path("long"), takes)
    rayqc.check("long", lake="speed")
    configure(urdf)
    run = rayqc.check("long", lake="speed", engine="local", workers=1).run
    print(f"Kinematics: {1000 * len(takes) / run.worker_s:,.0f} rows/s on one core")


def reprojection(urdf, model, episodes):
    """Half as many episodes again have another take's joints."""
    simulation = Rendering(urdf)
    paths = [joint_path(episode, 24) for episode in range(episodes + episodes // 2)]
    takes = [(path, simulation.poses(path)) for path in paths]
    logged = takes[:episodes] + takes[: episodes // 2]
    write_dataset(Path("arm"), logged, films=[list(simulation.film(path, 4)) for path in paths])
    moved = np.add(CAMERA, [0.02, 0.02, 0.01, 0, 0, 0]).tolist()
    sources = {"true masks": {"masks": "arm-masks"}} | ({model: {"model": model}} if model else {})
    for name, source in sources.items():
        configure(urdf, source)
        run = rayqc.check("arm", engine="local").run
        right, wrong = rows(
            f"select median(iou) from stored_overlaps group by episode_index >= {episodes} order by 1 desc"
        )
        flagged = [episode for (episode,) in faults("episode_index", RULE)]
        print(
            f"{name}: median IoU {right[0]:.2f} with the right joints and {wrong[0]:.2f} with wrong ones; "
            f"flagged {sum(e is not None and e >= episodes for e in flagged)} of {episodes // 2} wrong episodes and "
            f"{sum(e is None or e < episodes for e in flagged)} of {episodes} right ones; "
            f"{run.worker_s / len(paths):.1f} core-seconds an episode",
            flush=True,
        )
        configure(urdf, source | {"pose": moved})
        rayqc.check("arm", engine="local", episodes=range(episodes))
        for message, correction in faults("message, correction", f"{RULE} and correction is not null"):
            error_mm = 1000 * np.linalg.norm(np.subtract(tomllib.loads(correction)["pose"], CAMERA)[:3])
            print(f"  camera stated 3 cm off: recovered to {error_mm:.1f} mm. {message}", flush=True)


if __name__ == "__main__":
    os.environ["MUJOCO_GL"] = "osmesa"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="such as facebook/sam2.1-hiera-tiny")
    parser.add_argument("--episodes", type=int, default=6)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        kinematics(write_urdf(Path(folder)))
        reprojection(Path(folder) / "arm.urdf", arguments.model, arguments.episodes)
