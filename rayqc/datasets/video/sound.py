"""Takes the audio that goes with a stretch of video, by packet."""

from fractions import Fraction
from typing import NamedTuple

import av
from av.container import InputContainer

# Containers store a second or so of one stream before they turn to the next.
_INTERLEAVING_S = 2


class Track(NamedTuple):
    stream: av.AudioStream
    packets: list[av.Packet]
    """Their times count from the start of the stretch."""

    @property
    def format(self) -> tuple[object, ...]:
        codec = self.stream.cctx
        return codec.name, codec.extradata, codec.sample_rate, codec.layout.name


def read_tracks(container: InputContainer, start_s: Fraction, end_s: Fraction) -> list[Track]:
    """It moves the container's read position."""
    tracks = []
    for stream in container.streams.audio:
        tick = Fraction(stream.time_base.num, stream.time_base.den)
        first, last, packets = round(start_s / tick), round(end_s / tick), []
        container.seek(int((start_s - _INTERLEAVING_S) / tick), stream=stream)
        for packet in container.demux(stream):
            if packet.pts is None or packet.pts >= last:
                break
            # Before time 0 lie the packets that prime the decoder.
            if packet.pts >= first or start_s == 0:
                packet.pts = packet.dts = packet.pts - first
                packets.append(packet)
        tracks.append(Track(stream, packets))
    return tracks
