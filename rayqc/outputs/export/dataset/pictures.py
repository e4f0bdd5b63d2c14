"""Changes the colours of video frames and of embedded images."""

import av
import cv2
import numpy as np
import pyarrow as pa
from av.video.reformatter import Interpolation

# FFmpeg's fast conversion darkens a picture by two levels.
_EXACT = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


def in_colours(frame: av.VideoFrame, pixel_format: str, colorspace: int, color_range: int) -> av.VideoFrame:
    return frame.reformat(
        format=pixel_format, dst_colorspace=colorspace, dst_color_range=color_range, interpolation=_EXACT, threads=1
    )


def exchanged_frame(frame: av.VideoFrame) -> av.VideoFrame:
    """With red and blue exchanged."""
    exchanged = av.VideoFrame.from_ndarray(frame.to_ndarray(format="rgb24", interpolation=_EXACT, threads=1), "bgr24")
    return in_colours(exchanged, frame.format.name, frame.colorspace, frame.color_range)


def exchanged_images(images: pa.ChunkedArray) -> pa.Array:
    """As PNG, which loses nothing more."""

    def exchanged(content: bytes) -> bytes:
        picture = np.asarray(cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR))
        return cv2.imencode(".png", picture[..., ::-1])[1].tobytes()

    cells = images.to_pylist()
    return pa.array(
        [each | {"bytes": exchanged(each["bytes"])} if isinstance(each, dict) else exchanged(each) for each in cells],
        images.type,
    )
