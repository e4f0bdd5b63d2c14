"""Exchanges red and blue, in video frames and in embedded images."""

import av
import cv2
import numpy as np
import pyarrow as pa


def exchanged_frame(frame: av.VideoFrame) -> av.VideoFrame:
    exchanged = av.VideoFrame.from_ndarray(frame.to_ndarray(format="rgb24", threads=1), "bgr24")
    return exchanged.reformat(
        format=frame.format.name, dst_colorspace=frame.colorspace, dst_color_range=frame.color_range, threads=1
    )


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
