"""Literal rows of one camera, at 10 frames a second."""

CAMERA = "top"
FRAME_NS = 100_000_000
SOUND = {
    "mean_gray": 120, "black_ratio": 0, "bright_ratio": 0, "lap_var": 200, "mad": 4, "changed_ratio": 0.3,
    "edge_sharpness": 0.8, "edge_strength": 150, "warmth": 20, "coolness": 5, "peak_gray": 220, "contrast": 50,
    "block_mad": 3, "block_change": 50, "block_mad_two_back": 5, "shift_x": 0, "shift_y": 0, "shift_fit": 0,
    "warmth_by_light": 3, "warmth_by_hue": -4, "moved_share": 0.8, "seam": 1,
    "gray_step": 0, "lap_var_ratio": 1, "frame_width": 640, "frame_height": 480,
    "is_keyframe": False, "is_surplus": False,
}  # fmt: skip
# A sound camera moves. Little of a fixed one's picture changes at a time.
FIXED = {"block_mad": 2, "moved_share": 0.2}
REPEAT = {"mad": 0, "changed_ratio": 0, "block_mad": 0, "block_change": 0, "block_mad_two_back": 0}


def filmed(*episodes, length=60, usual=None):
    """The views `cameras`, `clips` and `frame_metrics`. Each episode maps ranges of frames to what differs in them."""
    clips, frames = [], []
    for number, changes in enumerate(episodes):
        place = {"episode_index": number, "camera": CAMERA, "clip_id": number}
        facts = {"path": f"{number}.mp4", "state": "measured", "is_depth": False, "length": length, "fps": 10}
        clips.append(place | facts | {"width": 640, "height": 480})
        for frame in range(length):
            times = {"frame_index": frame, "timestamp_ns": frame * FRAME_NS, "frame_end_ns": (frame + 1) * FRAME_NS}
            frames.append(place | times | SOUND | (usual or {}))
            for span, values in changes.items():
                frames[-1] |= values if frame in span else {}
    return {
        "cameras": [{"camera": CAMERA, "is_selected": True, "is_depth": False}],
        "clips": clips,
        "frame_metrics": frames,
    }
