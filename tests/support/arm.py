"""A six-joint arm whose poses, pictures and masks come from MuJoCo, which shares no code with rayqc."""

import os
from pathlib import Path

import cv2
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import tomli_w
from scipy.spatial.transform import Rotation

from rayqc.datasets.lerobot import statistics, writer
from rayqc.datasets.video.encoding import ENCODINGS, VideoJoiner
from tests.support.helpers import TOP

os.environ.setdefault("MUJOCO_GL", "disable")

FPS, SIZE, FOCAL = 10, (480, 360), 420
CAMERA = [0.75, -0.55, 0.6, -108, 0, 45]
POSE_NAMES = ["x", "y", "z", "qw", "qx", "qy", "qz"]
# Each link: its joint's origin and axis, and its shape's origin and form.
LINKS = [
    ("0 0 0.08", "0 0 1", "0 0 0.03", '<cylinder radius="0.05" length="0.08"/>'),
    ("0 0 0.07", "0 1 0", "0 0 0.14", '<box size="0.07 0.06 0.3"/>'),
    ("0 0 0.28", "0 1 0", "0.12 0 0", '<box size="0.27 0.05 0.055"/>'),
    ("0.24 0 0.02", "1 0 0", "0.02 0 0", '<sphere radius="0.04"/>'),
    ("0.05 0 0", "0 1 0", "0.03 0 0", '<box size="0.08 0.045 0.045"/>'),
    ("0.07 0 0", "1 0 0", "0 0 0", '<mesh filename="hand.obj"/>'),
]
WEDGE = "v 0 -0.05 -0.02\nv 0 0.05 -0.02\nv 0 0.05 0.02\nv 0 -0.05 0.02\nv 0.09 0 0\n"
WEDGE += "f 1 3 2\nf 1 4 3\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n"


def write_urdf(folder):
    def link(name, origin, shape):
        return f'<link name="{name}"><collision><origin xyz="{origin}"/><geometry>{shape}</geometry></collision></link>'

    parts = [link("link0", "0 0 0.04", '<cylinder radius="0.07" length="0.08"/>')]
    for number, (origin, axis, centre, shape) in enumerate(LINKS, 1):
        parts += [
            link(f"link{number}", centre, shape),
            f'<joint name="joint{number}" type="revolute"><parent link="link{number - 1}"/><child link="link{number}"/>'
            f'<origin xyz="{origin}"/><axis xyz="{axis}"/>'
            '<limit lower="-2" upper="2" effort="1" velocity="1"/></joint>',
        ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hand.obj").write_text(WEDGE)
    (folder / "arm.urdf").write_text(f'<robot name="arm">{"".join(parts)}</robot>')
    return folder / "arm.urdf"


def joint_path(episode, rows=60):
    random = np.random.default_rng(episode)
    phases = np.linspace(0, 1, rows)[:, None] * random.uniform(3, 7, 6) + random.uniform(0, 6, 6)
    return np.array([0, 0.3, 0.3, 0, 0.4, 0]) + np.sin(phases) * [0.6, 0.45, 0.45, 0.8, 0.6, 0.9]


class Simulation:
    def __init__(self, urdf, camera=CAMERA):
        import mujoco

        self.mujoco = mujoco
        spec = mujoco.MjSpec.from_file(str(urdf))
        for shape in spec.geoms:
            shape.rgba, shape.group = [0.85, 0.85, 0.88, 1], 1
        world, random = spec.worldbody, np.random.default_rng(0)
        world.add_light(pos=[1, -1, 2], dir=[-0.5, 0.5, -1])
        world.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[3, 3, 0.1], rgba=[0.5, 0.38, 0.25, 1])
        for x, y in random.uniform([-0.9, 0.25], [0.3, 0.9], (12, 2)):
            size = random.uniform(0.03, 0.09, 3)
            world.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, pos=[x, y, size[2]], size=size, rgba=[*random.random(3), 1])
        # MuJoCo's cameras look along -z, with y up.
        turn = Rotation.from_euler("xyz", camera[3:], degrees=True) * Rotation.from_euler("x", np.pi)
        field_deg = np.degrees(2 * np.arctan(SIZE[1] / 2 / FOCAL))
        world.add_camera(pos=camera[:3], quat=turn.as_quat(scalar_first=True), fovy=field_deg)
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)

    def _move(self, joints):
        self.data.qpos[: len(joints)] = joints
        self.mujoco.mj_forward(self.model, self.data)
        return self.data

    def poses(self, path):
        return np.array([np.r_[(tip := self._move(joints).body("link6")).xpos, tip.xquat] for joints in path])

    def film(self, path, mask_every):
        """Each picture, and for some the robot's mask. Rays are cast one a pixel, which needs no OpenGL."""
        x, y = np.meshgrid(*(np.arange(side) - side / 2 + 0.5 for side in SIZE))
        rays = np.dstack([x, -y, np.full_like(x, -FOCAL)]).reshape(-1, 3)
        shapes, distances = np.empty(len(rays), np.int32), np.empty(len(rays))
        for row, joints in enumerate(path):
            data = self._move(joints)
            directions = (rays @ data.cam_xmat[0].reshape(3, 3).T).reshape(-1) / FOCAL
            arguments = (None, True, -1, shapes, distances, None, len(rays), 10)
            self.mujoco.mj_multiRay(self.model, data, data.cam_xpos[0], directions, *arguments)
            seen = shapes.reshape(SIZE[::-1])
            picture = np.uint8(200 * self.model.geom_rgba[seen, 2::-1] * (seen >= 0)[..., None])
            mask = np.uint8(255) * ((seen >= 0) & (self.model.geom_group[seen] == 1))
            yield picture, None if row % mask_every else mask


def write_dataset(root, takes, pose_names=POSE_NAMES, films=None):
    """`takes` are pairs of joints and poses. Masks go beside the dataset."""
    tables, episodes, first = [], [], 0
    for number, (joints, poses) in enumerate(takes):
        vectors = {"observation.state": np.float32(joints), "observation.eef": np.float32(poses)}
        scalars = writer.bookkeeping(number, first, np.zeros(len(joints), np.int64), FPS)
        tables.append(pa.table({key: writer.nested_lists(values) for key, values in vectors.items()} | scalars))
        stored = {key: statistics.of_values(values) for key, values in (vectors | scalars).items()}
        videos = {TOP: writer.Placement(0, first)} if films else {}
        episodes.append(writer.WrittenEpisode(len(joints), ["Wave the hand about."], 0, videos, stored))
        first += len(joints)
    names = {"observation.state": [f"joint{n}" for n in range(1, 7)], "observation.eef": pose_names}
    features = {key: {"dtype": "float32", "shape": [len(listed)], "names": listed} for key, listed in names.items()}
    if films:
        features[TOP] = writer.video_feature(*SIZE, "h264", "yuv420p", FPS)
        with VideoJoiner(root / writer.video_path(TOP, 0), FPS) as video:
            for number, film in enumerate(films):
                video.append_pictures([picture for picture, _ in film], ENCODINGS["h264-long"])
                (folder := root.with_name(f"{root.name}-masks") / f"episode_{number}").mkdir(parents=True)
                for row, (_, mask) in enumerate(film):
                    if mask is not None:
                        cv2.imwrite(str(folder / f"{row:06d}.png"), mask)
    (root / writer.data_path(0)).parent.mkdir(parents=True)
    pq.write_table(pa.concat_tables(tables), root / writer.data_path(0))
    writer.write_metadata(root, "arm", FPS, features, ["Wave the hand about."], episodes)
    return root


def configure(urdf, lens=None, **more):
    tables = {"kinematics": {"robot": {"urdf": str(urdf), "link": "link6"}}} | more
    if lens:
        intrinsics = [FOCAL, FOCAL, SIZE[0] / 2 - 0.5, SIZE[1] / 2 - 0.5]
        tables["reprojection"] = {"top": {"intrinsics": intrinsics, "pose": CAMERA} | lens}
    Path("rayqc.toml").write_text(tomli_w.dumps(tables))
