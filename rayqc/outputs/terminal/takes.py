"""One line for each take of a recording."""

from typing import TYPE_CHECKING

from rich.text import Text

from rayqc.outputs.terminal.audit import COLOURS
from rayqc.outputs.terminal.text import console, plain, short_camera

if TYPE_CHECKING:
    from rayqc.commands.watch import Take


def print_take(take: Take) -> None:
    out = console()
    change = f" (was {take.earlier_status})" if take.earlier_status else ""
    camera = f" on {short_camera(take.camera)}" if take.camera else ""
    cause = f"  {take.reasons[0]}{camera}: {' '.join((take.message or '').split())}" if take.reasons else ""
    status = plain(take.status, COLOURS[take.status])
    out.print(Text.assemble(f"Episode {take.episode_index}: ", status, change, plain(cause)), soft_wrap=True)
    if take.recommendation != "keep":
        out.bell()
